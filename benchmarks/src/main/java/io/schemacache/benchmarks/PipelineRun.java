package io.schemacache.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.schemacache.benchmarks.PipelineBenchmark.Effort;
import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.MySqlServer;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.apache.flink.util.ExceptionUtils;

/**
 * The program of a {@link PipelineJvm}: for each command, runs a pipeline and writes its figures.
 */
public final class PipelineRun {
  static final String DONE = "figures written";

  /** How often a workload is read from its start, while the JIT is still at work. */
  static final int ATTEMPTS = 6;

  /** The rows that a run on a quiet server reads first. */
  static final int QUIET_ROWS = 1_000;

  private PipelineRun() {}

  /**
   * Takes the folder of the YAML file and the figures, and the way. Commands come on standard
   * input.
   */
  public static void main(String[] args) {
    // Everything is on the class path, and the sink's counter must be the one that is read here.
    Map<String, String> settings =
        Map.of(
            "classloader.resolve-order",
            "parent-first",
            "execution.checkpointing.interval",
            "10 s",
            // The schemas of 1,000 tables are too large for the JobManager's memory storage.
            "state.checkpoints.dir",
            Path.of(args[0], "checkpoints").toUri().toString());
    try {
      Cluster cluster = new Cluster(settings);
      BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = commands.readLine(); line != null; line = commands.readLine()) {
        run(cluster, Way.valueOf(args[1]), Path.of(args[0]), line.split(" ", -1));
        System.out.println(DONE);
      }
    } catch (Throwable e) {
      System.err.println(ExceptionUtils.stringifyException(e));
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private static void run(Cluster cluster, Way way, Path folder, String[] command)
      throws Exception {
    CountingSinkFactory.ROWS.set(0);
    String yaml = Files.readString(folder.resolve("pipeline.yaml"));
    Workload workload = Workload.valueOf(command[1]);
    Map<String, String> settings = new TreeMap<>(cluster.clientSettings());
    if (workload.name().endsWith("TABLES") || workload.timesReread()) {
      // Each table's first row waits for a buffer to be flushed, which takes 100 ms by default.
      settings.put("execution.buffer-timeout", "10 ms");
    }
    if (workload.timesCatalog()) {
      settings.put("restart-strategy.type", "fixed-delay");
      settings.put("restart-strategy.fixed-delay.attempts", "1");
      settings.put("restart-strategy.fixed-delay.delay", "0 s");
    }
    if (workload.timesReread()) {
      try (Writer out = Files.newBufferedWriter(folder.resolve("figures"))) {
        RereadBenchmark.measure(
                cluster,
                settings,
                folder,
                yaml,
                workload,
                Integer.parseInt(command[2]),
                Integer.parseInt(command[3]))
            .store(out, null);
      }
      return;
    }
    long submitted = System.nanoTime();
    try (Cluster.Job job = cluster.submit(() -> way.submit(workload, settings, folder, yaml));
        Writer out = Files.newBufferedWriter(folder.resolve("figures"))) {
      if (command[0].equals("catalog")) {
        CatalogBenchmark.measure(
                job,
                submitted,
                Integer.parseInt(command[2]),
                Integer.parseInt(command[3]),
                Boolean.parseBoolean(command[4]))
            .store(out, null);
      } else if (command[0].equals("idle")) {
        idle(job, Integer.parseInt(command[2])).store(out, null);
      } else {
        boolean last = Integer.parseInt(command[4]) == ATTEMPTS - 1;
        Effort effort = Effort.valueOf(command[2]);
        LongSupplier done = way.progress(workload, job);
        Map<String, ProcessHandle> servers = new TreeMap<>();
        ProcessHandle.of(Long.parseLong(command[5]))
            .ifPresent(server -> servers.put(Drain.DATABASE, server));
        ProcessHandle.of(Long.parseLong(command[6]))
            .ifPresent(server -> servers.put("the sink's server, beside Flink", server));
        Properties figures = new Drain(job, done, servers).measure(effort, workload, last);
        figures.store(out, null);
        if (workload.hasRealSink() && !figures.isEmpty()) {
          // Doris's sink holds 100 MB, until a checkpoint. Then the server must have every row.
          job.checkpoint();
        }
        if (workload.hasRealSink() && job.total("handOverCount") > 0) {
          throw new IllegalStateException("Some rows were handed to stock's code");
        }
        long rows = done.getAsLong();
        // The binlog plans start after the first fetch, by when Debezium's queue may be full.
        if (!command[3].equals("-") && job.total(command[3]) < rows - 12_000) {
          throw new IllegalStateException(command[3] + " did not count the rows");
        }
      }
      // A cancelled job waits for a reader thread that is waiting for room in its queue.
      Thread.getAllStackTraces().keySet().stream()
          .filter(thread -> thread.getName().matches("blc-\\d.*|debezium-reader-.*"))
          .forEach(Thread::interrupt);
    }
    System.gc();
  }

  private static Properties idle(Cluster.Job job, int port) throws Exception {
    Drain drain = new Drain(job, CountingSinkFactory.ROWS::get, Map.of());
    job.await("the first rows", () -> CountingSinkFactory.ROWS.get() >= QUIET_ROWS);
    List<Double> latencies = new ArrayList<>();
    Random random = new Random(1);
    try (Connection connection = MySqlServer.connect(port);
        Statement sql = connection.createStatement()) {
      for (int i = 1; i <= 21; i++) {
        Thread.sleep(random.nextInt(500));
        sql.execute(SqlTable.mixed("bench.hot").touch() + " WHERE id = 1");
        long committed = System.nanoTime();
        drain.awaitRow(QUIET_ROWS + i);
        latencies.add((System.nanoTime() - committed) / 1e6);
      }
    }
    Thread.sleep(3_000);
    Drain.Mark start = drain.mark();
    Thread.sleep(8_000);
    Drain.Mark end = drain.mark();
    Properties figures = new Properties();
    figures.setProperty(
        "latency", Double.toString(Samples.of(latencies, millis -> millis).median()));
    figures.setProperty(
        "idle",
        Double.toString(
            100.0 * (end.cpuNanos() - start.cpuNanos()) / (end.nanos() - start.nanos())));
    return figures;
  }
}
