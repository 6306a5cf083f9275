package io.schemacache.benchmarks;

import static io.schemacache.benchmarks.DeserializerBenchmark.Contender.CACHED;
import static io.schemacache.benchmarks.DeserializerBenchmark.Contender.FLOOR;
import static io.schemacache.benchmarks.DeserializerBenchmark.Contender.STOCK;
import static io.schemacache.benchmarks.DeserializerBenchmark.Contender.TYPE_ONLY;
import static java.util.Objects.requireNonNull;

import io.schemacache.benchmarks.DeserializerBenchmark.Contender;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs {@link DeserializerBenchmark}, and prints the tables of the performance page.
 *
 * <p>A shared machine changes speed every few seconds. So the contenders take turns within each
 * fork, in short iterations, and every ratio is taken within one cycle of turns.
 */
public final class JmhSuite {
  private static final int TURN_MILLIS = 100;

  private enum Effort {
    FULL(3, 12, 15),
    QUICK(1, 10, 8),
    SMOKE(1, 0, 1);

    final int forks;
    final int warmUpCycles;
    final int cycles;

    Effort(int forks, int warmUpCycles, int cycles) {
      this.forks = forks;
      this.warmUpCycles = warmUpCycles;
      this.cycles = cycles;
    }
  }

  /** One iteration of each contender. */
  private record Cycle(Map<Contender, IterationResult> turns) {
    double micros(Contender who) {
      return requireNonNull(turns.get(who)).getPrimaryResult().getScore();
    }

    double bytes(Contender who) {
      return requireNonNull(
              requireNonNull(turns.get(who)).getSecondaryResults().get("gc.alloc.rate.norm"))
          .getScore();
    }
  }

  private JmhSuite() {}

  public static void main(String[] args) throws RunnerException {
    Effort effort = args.length == 0 ? Effort.FULL : Choices.parse(Effort.class, args[0]);
    List<Scenario> scenarios =
        args.length <= 1
            ? List.of(Scenario.values())
            : Arrays.stream(args).skip(1).map(name -> Choices.parse(Scenario.class, name)).toList();
    StringBuilder times =
        new StringBuilder(
            """
        | Scenario | Stock, µs | Type only, µs | Cached, µs | Floor, µs | Speed-up | Middle half | Over type only |
        |---|--:|--:|--:|--:|--:|--:|--:|
        """);
    StringBuilder bytes =
        new StringBuilder(
            """
        | Scenario | Stock, B | Type only, B | Cached, B | Floor, B | Cached ÷ floor |
        |---|--:|--:|--:|--:|--:|
        """);
    for (Scenario scenario : scenarios) {
      System.out.printf(
          "%s (%d of %d)%n", scenario, scenarios.indexOf(scenario) + 1, scenarios.size());
      List<Cycle> cycles = measure(scenario, effort);
      times.append(timeRow(scenario, cycles));
      bytes.append(allocationRow(scenario, cycles));
    }
    System.out.printf("%n%s%n%s", times, bytes);
  }

  private static List<Cycle> measure(Scenario scenario, Effort effort) throws RunnerException {
    List<Contender> contenders = List.of(Contender.values());
    Options options =
        new OptionsBuilder()
            .include(DeserializerBenchmark.class.getName())
            .param("scenario", scenario.name())
            .param("who", contenders.stream().map(Contender::name).collect(Collectors.joining("+")))
            .forks(effort.forks)
            .jvmArgs("-Xms2g", "-Xmx2g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch")
            .warmupIterations(effort.warmUpCycles * contenders.size())
            .warmupTime(TimeValue.milliseconds(TURN_MILLIS))
            .measurementIterations(effort.cycles * contenders.size())
            .measurementTime(TimeValue.milliseconds(TURN_MILLIS))
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    List<Cycle> cycles = new ArrayList<>();
    for (BenchmarkResult fork : new Runner(options).runSingle().getBenchmarkResults()) {
      Iterator<IterationResult> iterations = fork.getIterationResults().iterator();
      while (iterations.hasNext()) {
        Map<Contender, IterationResult> turns = new EnumMap<>(Contender.class);
        contenders.forEach(who -> turns.put(who, iterations.next()));
        cycles.add(new Cycle(turns));
      }
    }
    return cycles;
  }

  private static String timeRow(Scenario scenario, List<Cycle> cycles) {
    Function<Contender, Double> time =
        who -> Samples.of(cycles, cycle -> cycle.micros(who)).median();
    Function<Contender, Samples> gainOver =
        who -> Samples.of(cycles, cycle -> cycle.micros(who) / cycle.micros(CACHED));
    Samples speedUp = gainOver.apply(STOCK);
    return String.format(
        Locale.ROOT,
        "| %s | %.1f | %.1f | %.2f | %.2f | %s× | %s–%s | %s× |%n",
        scenario.title,
        time.apply(STOCK),
        time.apply(TYPE_ONLY),
        time.apply(CACHED),
        time.apply(FLOOR),
        ratio(speedUp.median()),
        ratio(speedUp.quantile(0.25)),
        ratio(speedUp.quantile(0.75)),
        ratio(gainOver.apply(TYPE_ONLY).median()));
  }

  private static String allocationRow(Scenario scenario, List<Cycle> cycles) {
    Function<Contender, Double> size =
        who -> Samples.of(cycles, cycle -> cycle.bytes(who)).median();
    return String.format(
        Locale.ROOT,
        "| %s | %,.0f | %,.0f | %,.0f | %,.0f | %.2f |%n",
        scenario.title,
        size.apply(STOCK),
        size.apply(TYPE_ONLY),
        size.apply(CACHED),
        size.apply(FLOOR),
        size.apply(CACHED) / size.apply(FLOOR));
  }

  private static String ratio(double value) {
    return String.format(Locale.ROOT, value < 3 ? "%.2f" : "%.1f", value);
  }
}
