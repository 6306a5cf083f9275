package io.schemacache.benchmarks;

import static java.util.Objects.requireNonNull;

import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.util.IOUtils;

/** Has a real server write each workload, and drains it through each source in turn. */
public final class PipelineBenchmark {
  enum Effort {
    FULL(3, 1, 5),
    QUICK(1, 1, 5),
    SMOKE(1, 50, 1);

    final int rounds;
    final int shrink;
    final int seconds;

    Effort(int rounds, int shrink, int seconds) {
      this.rounds = rounds;
      this.shrink = shrink;
      this.seconds = seconds;
    }

    int rows(Workload workload) {
      return workload.rows / shrink / 1_000 * 1_000;
    }

    /** A real sink flushes at each checkpoint, so it is timed over a whole interval. */
    int seconds(Workload workload) {
      return workload.hasRealSink() ? 2 * seconds : seconds;
    }
  }

  private record Run(Way way, SourceSetup setup, Properties figures) {
    double figure(String name) {
      return Double.parseDouble(figures.getProperty(name));
    }
  }

  private static final String HEADER =
      "| Workload | Source | Rows/s | Range | CPU per row, µs | Against the first |\n|---|---|--:|--:|--:|--:|\n";

  /** Another checkout, whose build takes stock's place in the comparison; empty for none. */
  private static final String AGAINST = System.getProperty("against", "");

  private static final List<Way> WAYS =
      Stream.of(System.getProperty("ways", "yaml").split(",", -1))
          .map(name -> ConfigurationUtils.convertToEnum(name, Way.class))
          .toList();

  /** The workloads that run in every way: those of one plain table, into no real sink. */
  private static final List<Workload> OF_EVERY_WAY =
      List.of(
          Workload.UPDATES,
          Workload.TRANSACTIONS,
          Workload.SNAPSHOT,
          Workload.POSTGRES,
          Workload.POSTGRES_TRANSACTIONS,
          Workload.POSTGRES_SNAPSHOT);

  private PipelineBenchmark() {}

  /** Returns the sources to compare. The first is the baseline. */
  private static List<SourceSetup> setupsOf(Workload workload, Way way) {
    if (!AGAINST.isEmpty()) {
      return List.of(SourceSetup.OTHER_BUILD, SourceSetup.CACHED);
    }
    return way == Way.YAML ? workload.setups : List.of(SourceSetup.STOCK, SourceSetup.CACHED);
  }

  public static void main(String[] args) throws Exception {
    Effort effort =
        args.length == 0 ? Effort.FULL : ConfigurationUtils.convertToEnum(args[0], Effort.class);
    Distribution distribution = Distribution.configured();
    List<Workload> workloads =
        Stream.of(args)
            .skip(1)
            .map(name -> ConfigurationUtils.convertToEnum(name, Workload.class))
            .toList();
    if (!WAYS.equals(List.of(Way.YAML))) {
      workloads = workloads.isEmpty() ? OF_EVERY_WAY : workloads;
      if (!OF_EVERY_WAY.containsAll(workloads)) {
        throw new IllegalArgumentException(
            "Only these workloads run without YAML: " + OF_EVERY_WAY);
      }
    } else if (workloads.isEmpty()) {
      workloads =
          Stream.of(Workload.values())
              .filter(
                  workload ->
                      distribution.isUnpacked() || workload.connectors().equals(List.of("mysql")))
              .toList();
    }
    for (Workload workload : workloads) {
      for (String type : WAYS.contains(Way.YAML) ? workload.connectors() : List.<String>of()) {
        distribution.connector(type); // Fails now if it is missing, not in half an hour.
      }
    }
    for (Way way : WAYS) {
      System.out.printf(
          "%sFlink CDC %s, on Flink %s%n", way.prefix, way.release().cdc(), way.release().flink());
    }
    Map<String, StringBuilder> tables = new LinkedHashMap<>();
    Map<List<Object>, PipelineJvm> jvms = new HashMap<>();
    try {
      List<String> connectors = List.of();
      for (Workload workload : workloads) {
        if (!workload.connectors().equals(connectors)) {
          IOUtils.closeAll(jvms.values());
          jvms.clear();
          connectors = workload.connectors();
        }
        String header = HEADER;
        String rows;
        if (workload.timesCatalog()) {
          header = CatalogBenchmark.HEADER;
          rows = CatalogBenchmark.run(workload, effort);
        } else if (workload.timesReread()) {
          header = RereadBenchmark.HEADER;
          rows = RereadBenchmark.run(workload, effort);
        } else {
          rows = describe(workload, measure(workload, effort, jvms));
        }
        System.out.print(rows);
        tables.computeIfAbsent(header, first -> new StringBuilder().append(first)).append(rows);
      }
    } finally {
      IOUtils.closeAll(jvms.values());
    }
    tables.values().forEach(table -> System.out.printf("%n%s", table));
  }

  @SuppressWarnings("try") // The writes need only be ended.
  private static List<Run> measure(
      Workload workload, Effort effort, Map<List<Object>, PipelineJvm> jvms) throws Exception {
    List<Run> runs = new ArrayList<>();
    System.out.printf(Locale.ROOT, "%s: writing %,d rows%n", workload.title, effort.rows(workload));
    try (DatabaseServer server = workload.startServer();
        SinkServer sink = workload.startSink()) {
      workload.fill(server, effort.rows(workload));
      if (workload.readsLog() && workload.connectors().equals(List.of("postgres"))) {
        System.out.printf(
            Locale.ROOT,
            "  A client that discards the messages: %,.0f rows/s%n",
            SlotCeiling.rowsPerSecond(server, effort.rows(workload) / 2));
      }
      try (AutoCloseable writing = workload.startWriting(server, effort.rows(workload))) {
        for (Way way : WAYS) {
          for (int round = 1; round <= effort.rounds; round++) {
            for (SourceSetup setup : setupsOf(workload, way)) {
              // The poll interval changes no code, and a smoke run's times mean nothing.
              boolean inStocksJvm =
                  setup.equals(SourceSetup.STOCK_POLLING)
                      || (effort == Effort.SMOKE && setup.equals(SourceSetup.CACHED));
              List<Object> code = List.of(way, inStocksJvm ? SourceSetup.STOCK : setup);
              if (!jvms.containsKey(code)) {
                jvms.put(
                    code,
                    new PipelineJvm(
                        workload,
                        way,
                        setup.equals(SourceSetup.OTHER_BUILD) ? Path.of(AGAINST) : Project.ROOT));
              }
              Run run =
                  new Run(
                      way,
                      setup,
                      requireNonNull(jvms.get(code)).drain(workload, server, sink, setup, effort));
              System.out.printf(
                  Locale.ROOT,
                  "  %sRound %d, %s: %,.0f rows/s, %.1f µs of CPU per row%n%s",
                  way.prefix,
                  round,
                  setup.title(),
                  run.figure("rate"),
                  run.figure("cpu"),
                  run.figures().getProperty("threads"));
              runs.add(run);
            }
          }
        }
      }
    }
    return runs;
  }

  private static String describe(Workload workload, List<Run> runs) {
    return WAYS.stream().map(way -> describe(workload, way, runs)).collect(Collectors.joining());
  }

  private static String describe(Workload workload, Way way, List<Run> runs) {
    BiFunction<SourceSetup, String, Samples> samples =
        (setup, name) ->
            Samples.of(
                runs.stream().filter(run -> run.way() == way && run.setup().equals(setup)).toList(),
                run -> run.figure(name));
    StringBuilder rows = new StringBuilder();
    SourceSetup baseline = setupsOf(workload, way).get(0);
    for (SourceSetup setup : setupsOf(workload, way)) {
      Samples rate = samples.apply(setup, "rate");
      rows.append(
          String.format(
              Locale.ROOT,
              "| %s | %s | %,.0f | %,.0f–%,.0f | %.1f | %.2f× |%n",
              setup.equals(baseline) ? way.prefix + workload.title : "",
              setup.title(),
              rate.median(),
              rate.min(),
              rate.max(),
              samples.apply(setup, "cpu").median(),
              rate.median() / samples.apply(baseline, "rate").median()));
    }
    return rows.toString();
  }
}
