package io.schemacache.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.OperatingSystemMXBean;
import io.schemacache.benchmarks.PipelineBenchmark.Effort;
import io.schemacache.testkit.Cli;
import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.MySqlServer;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.Writer;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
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

  /** A snapshot's rows come in bursts of a chunk, so marks are set at the same place in one. */
  private static final int CHUNK_ROWS = 8_096;

  private record Mark(
      long rows, long nanos, long cpuNanos, long serverNanos, Map<String, Long> cpuByThread) {
    static Mark now(Optional<ProcessHandle> server) {
      long rows = CountingSinkFactory.ROWS.get();
      long nanos = System.nanoTime();
      ThreadMXBean threads = ManagementFactory.getThreadMXBean();
      Map<String, Long> byThread = new TreeMap<>();
      for (ThreadInfo thread : threads.getThreadInfo(threads.getAllThreadIds())) {
        if (thread != null) {
          byThread.merge(
              thread.getThreadName(), threads.getThreadCpuTime(thread.getThreadId()), Long::sum);
        }
      }
      return new Mark(
          rows,
          nanos,
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime(),
          server.stream()
              .flatMap(process -> Stream.concat(Stream.of(process), process.children()))
              .mapToLong(
                  process -> process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos())
              .sum(),
          byThread);
    }
  }

  private PipelineRun() {}

  /** Takes the folder of the YAML file and the figures. Commands come on standard input. */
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
        run(cluster, Path.of(args[0]), line.split(" ", -1));
        System.out.println(DONE);
      }
    } catch (Exception | AssertionError e) {
      System.err.println(ExceptionUtils.stringifyException(e));
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private static void run(Cluster cluster, Path folder, String[] command) throws Exception {
    CountingSinkFactory.ROWS.set(0);
    String yaml = Files.readString(folder.resolve("pipeline.yaml"));
    Workload workload = Workload.valueOf(command[1]);
    Map<String, String> settings = new TreeMap<>(cluster.clientSettings());
    if (workload.name().endsWith("TABLES")) {
      // Each table's first row waits for a buffer to be flushed, which takes 100 ms by default.
      settings.put("execution.buffer-timeout", "10 ms");
    }
    if (workload.timesCatalog()) {
      settings.put("restart-strategy.type", "fixed-delay");
      settings.put("restart-strategy.fixed-delay.attempts", "1");
      settings.put("restart-strategy.fixed-delay.delay", "0 s");
    }
    long submitted = System.nanoTime();
    try (Cluster.Job job =
            cluster.submit(() -> Cli.run(settings, folder, yaml, List.of(), List.of()));
        Writer out = Files.newBufferedWriter(folder.resolve("figures"))) {
      if (command[0].equals("catalog")) {
        CatalogBenchmark.measure(
                job, submitted, Integer.parseInt(command[2]), Integer.parseInt(command[3]))
            .store(out, null);
      } else if (command[0].equals("idle")) {
        idle(job, Integer.parseInt(command[2])).store(out, null);
      } else {
        boolean last = Integer.parseInt(command[4]) == ATTEMPTS - 1;
        Effort effort = Effort.valueOf(command[2]);
        drain(
                job,
                effort,
                effort.rows(workload),
                last,
                ProcessHandle.of(Long.parseLong(command[5])))
            .store(out, null);
        long rows = CountingSinkFactory.ROWS.get();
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

  /**
   * Waits until the JIT compiles for less than a tenth of the time, which takes half a minute on
   * two cores. Returns false if half of the rows are gone first.
   */
  private static boolean warmUp(Cluster.Job job, long rows) throws Exception {
    CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
    for (int quietSeconds = 0; quietSeconds < 2; ) {
      long compiled = jit.getTotalCompilationTime();
      if (awaitSecondsOrRow(job, 1, rows / 2)) {
        return false;
      }
      quietSeconds = jit.getTotalCompilationTime() - compiled < 100 ? quietSeconds + 1 : 0;
    }
    return true;
  }

  /** Returns no figures if the rows did not last for the warm-up. */
  private static Properties drain(
      Cluster.Job job,
      Effort effort,
      long rows,
      boolean lastAttempt,
      Optional<ProcessHandle> server)
      throws Exception {
    // While the job is still meeting its tables, the JIT is quiet for want of work.
    job.await("every table", () -> CountingSinkFactory.ROWS.get() >= rows / 100);
    long lastRow = rows - rows / 50;
    if (effort != Effort.SMOKE && !warmUp(job, rows) && !lastAttempt) {
      awaitSecondsOrRow(job, effort.seconds, lastRow);
      return new Properties();
    }
    Mark start = markAfter(job, 0, rows * 2 / 3, server);
    Mark end = markAfter(job, effort.seconds, lastRow, server);
    double done = (double) (end.rows() - start.rows());
    long cpu = end.cpuNanos() - start.cpuNanos();
    long elapsed = end.nanos() - start.nanos();
    StringBuilder threads = new StringBuilder();
    cpuByThread(start, end)
        .forEach(
            (name, used) -> {
              if (used > cpu / 50) {
                threads.append(
                    String.format(
                        Locale.ROOT,
                        "    %5.1f µs/row, %3.0f%% busy: %.60s%n",
                        used / 1e3 / done,
                        100.0 * used / elapsed,
                        name));
              }
            });
    Properties figures = new Properties();
    figures.setProperty("rate", Double.toString(done * 1e9 / elapsed));
    figures.setProperty("cpu", Double.toString(cpu / 1e3 / done));
    figures.setProperty("threads", threads.toString());
    return figures;
  }

  private static Map<String, Long> cpuByThread(Mark start, Mark end) {
    Map<String, Long> used = new TreeMap<>(end.cpuByThread());
    used.replaceAll((name, nanos) -> nanos - start.cpuByThread().getOrDefault(name, 0L));
    // A snapshot starts a reader thread for each chunk, under one name.
    used.values().removeIf(nanos -> nanos < 0);
    long named = used.values().stream().mapToLong(Long::longValue).sum();
    used.put("the rest: GC, JIT and threads that ended", end.cpuNanos() - start.cpuNanos() - named);
    used.put("the database server, beside Flink", end.serverNanos() - start.serverNanos());
    return used;
  }

  /** Waits for some seconds or for a row, whichever comes first. */
  private static Mark markAfter(
      Cluster.Job job, int seconds, long lastRow, Optional<ProcessHandle> server) throws Exception {
    awaitSecondsOrRow(job, seconds, lastRow);
    awaitRow(
        Math.min(
            lastRow,
            (CountingSinkFactory.ROWS.get() / CHUNK_ROWS + 1) * CHUNK_ROWS + CHUNK_ROWS / 2));
    return Mark.now(server);
  }

  /** Returns whether the row came. */
  private static boolean awaitSecondsOrRow(Cluster.Job job, int seconds, long row)
      throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    job.await("rows", () -> System.nanoTime() > deadline || CountingSinkFactory.ROWS.get() >= row);
    return CountingSinkFactory.ROWS.get() >= row;
  }

  private static Properties idle(Cluster.Job job, int port) throws Exception {
    job.await("the first rows", () -> CountingSinkFactory.ROWS.get() >= QUIET_ROWS);
    List<Double> latencies = new ArrayList<>();
    Random random = new Random(1);
    try (Connection connection = MySqlServer.connect(port);
        Statement sql = connection.createStatement()) {
      for (int i = 1; i <= 21; i++) {
        Thread.sleep(random.nextInt(500));
        sql.execute(SqlTable.mixed("bench.hot").touch() + " WHERE id = 1");
        long committed = System.nanoTime();
        awaitRow(QUIET_ROWS + i);
        latencies.add((System.nanoTime() - committed) / 1e6);
      }
    }
    Thread.sleep(3_000);
    Mark start = Mark.now(Optional.empty());
    Thread.sleep(8_000);
    Mark end = Mark.now(Optional.empty());
    Properties figures = new Properties();
    figures.setProperty(
        "latency", Double.toString(Samples.of(latencies, millis -> millis).median()));
    figures.setProperty(
        "idle",
        Double.toString(
            100.0 * (end.cpuNanos() - start.cpuNanos()) / (end.nanos() - start.nanos())));
    return figures;
  }

  private static void awaitRow(long row) throws InterruptedException {
    for (int waited = 0; CountingSinkFactory.ROWS.get() < row; waited++) {
      if (waited > 60_000) {
        throw new IllegalStateException("Row " + row + " did not come");
      }
      Thread.sleep(1);
    }
  }
}
