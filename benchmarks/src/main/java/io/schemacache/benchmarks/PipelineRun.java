package io.schemacache.benchmarks;

import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import io.schemacache.testkit.Cli;
import io.schemacache.testkit.Cluster;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Drains the binlog once, in a JVM of its own, and writes the steady state's figures to a file. */
public final class PipelineRun {
  private record Mark(long rows, long nanos, long cpuNanos, Map<String, Long> cpuByThread) {
    static Mark now() {
      ThreadMXBean threads = ManagementFactory.getThreadMXBean();
      Map<String, Long> byThread = new TreeMap<>();
      for (ThreadInfo thread : threads.dumpAllThreads(false, false, 0)) {
        byThread.merge(
            thread.getThreadName(), threads.getThreadCpuTime(thread.getThreadId()), Long::sum);
      }
      return new Mark(
          CountingSinkFactory.ROWS.get(),
          System.nanoTime(),
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime(),
          byThread);
    }
  }

  private PipelineRun() {}

  /** Takes the YAML file, the rows of warm-up, the rows in all, and the file for the result. */
  public static void main(String[] args) throws Exception {
    // The binlog client logs each connection, in the middle of the progress line.
    java.util.logging.LogManager.getLogManager()
        .getLogger("")
        .setLevel(java.util.logging.Level.SEVERE);
    Path yaml = Path.of(args[0]);
    // Everything is on the class path, and the sink's counter must be the one that is read here.
    try (Cluster cluster =
            new Cluster(
                Map.of(
                    "classloader.resolve-order",
                    "parent-first",
                    "execution.checkpointing.interval",
                    "10 s"));
        Cluster.Job job =
            cluster.submit(
                () ->
                    Cli.run(
                        cluster.clientSettings(),
                        requireNonNull(yaml.getParent()),
                        Files.readString(yaml),
                        List.of(),
                        List.of()))) {
      Mark start = markAt(job, Long.parseLong(args[1]));
      Mark end = markAt(job, Long.parseLong(args[2]));
      if (Files.readString(yaml).contains("type: mysql-cached")
          && job.total("fastPathCount") < end.rows()) {
        throw new IllegalStateException("The fast path did not serve every row");
      }
      Files.write(Path.of(args[3]), describe(start, end));
    }
    System.exit(0);
  }

  private static Mark markAt(Cluster.Job job, long rows) throws Exception {
    while (CountingSinkFactory.ROWS.get() < rows) {
      long step = Math.min(rows, CountingSinkFactory.ROWS.get() + 100_000);
      job.await(step + " rows", () -> CountingSinkFactory.ROWS.get() >= step);
      System.err.print(".");
    }
    return Mark.now();
  }

  /** Rows per second, CPU microseconds per row, then a line for each thread that matters. */
  private static List<String> describe(Mark start, Mark end) {
    double rows = (double) (end.rows() - start.rows());
    List<String> lines = new ArrayList<>();
    lines.add(Double.toString(rows * 1e9 / (end.nanos() - start.nanos())));
    lines.add(Double.toString((end.cpuNanos() - start.cpuNanos()) / 1e3 / rows));
    end.cpuByThread()
        .forEach(
            (name, nanos) -> {
              long used = nanos - start.cpuByThread().getOrDefault(name, 0L);
              if (used > (end.cpuNanos() - start.cpuNanos()) / 50) {
                lines.add(
                    String.format(
                        Locale.ROOT,
                        "    %5.1f µs/row, %3.0f%% busy: %.60s",
                        used / 1e3 / rows,
                        100.0 * used / (end.nanos() - start.nanos()),
                        name));
              }
            });
    return lines;
  }
}
