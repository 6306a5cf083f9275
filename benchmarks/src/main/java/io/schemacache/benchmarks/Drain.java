package io.schemacache.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import io.schemacache.benchmarks.PipelineBenchmark.Effort;
import io.schemacache.testkit.Cluster;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Measures a job in this JVM while it works off a backlog.
 *
 * @param done how many rows have reached the sink
 * @param servers the other processes whose CPU is reported, by title
 */
record Drain(Cluster.Job job, LongSupplier done, Map<String, ProcessHandle> servers) {
  /** The title of the one server whose children count too. */
  static final String DATABASE = "the database server, beside Flink";

  /** A snapshot's rows come in bursts of a chunk, so marks are set at the same place in one. */
  private static final int CHUNK_ROWS = 8_096;

  record Mark(
      long rows,
      long nanos,
      long cpuNanos,
      Map<String, Long> cpuByThread,
      Map<String, Long> cpuByServer) {}

  Mark mark() {
    long rows = done.getAsLong();
    long nanos = System.nanoTime();
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    Map<String, Long> byThread = new TreeMap<>();
    for (ThreadInfo thread : threads.getThreadInfo(threads.getAllThreadIds())) {
      if (thread != null) {
        byThread.merge(
            thread.getThreadName(), threads.getThreadCpuTime(thread.getThreadId()), Long::sum);
      }
    }
    Map<String, Long> byServer = new TreeMap<>();
    servers.forEach(
        (title, server) ->
            byServer.put(
                title,
                Stream.concat(
                        Stream.of(server),
                        title.equals(DATABASE) ? server.children() : Stream.empty())
                    .mapToLong(
                        process ->
                            process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos())
                    .sum()));
    return new Mark(
        rows,
        nanos,
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime(),
        byThread,
        byServer);
  }

  /** Returns no figures if the rows did not last for the warm-up. */
  Properties measure(Effort effort, Workload workload, boolean lastAttempt) throws Exception {
    long rows = effort.rows(workload);
    // While the job is still meeting its tables, the JIT is quiet for want of work.
    // A real sink counts their schema events too.
    job.await("every table", () -> done.getAsLong() >= rows / 50);
    long lastRow = rows - rows / 50;
    if (effort != Effort.SMOKE && !warmUp(rows) && !lastAttempt) {
      awaitSecondsOrRow(effort.seconds, lastRow);
      return new Properties();
    }
    Mark start = markAfter(0, rows * 2 / 3);
    Mark end = markAfter(effort.seconds(workload), lastRow);
    double measured = (double) (end.rows() - start.rows());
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
                        used / 1e3 / measured,
                        100.0 * used / elapsed,
                        name));
              }
            });
    Properties figures = new Properties();
    figures.setProperty("rows", Long.toString(end.rows()));
    figures.setProperty("rate", Double.toString(measured * 1e9 / elapsed));
    figures.setProperty("cpu", Double.toString(cpu / 1e3 / measured));
    figures.setProperty("threads", threads.toString());
    return figures;
  }

  /**
   * Waits until the JIT compiles for less than a tenth of the time, which takes half a minute on
   * two cores. Returns false if half of the rows are gone first.
   */
  private boolean warmUp(long rows) throws Exception {
    CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
    for (int quietSeconds = 0; quietSeconds < 2; ) {
      long compiled = jit.getTotalCompilationTime();
      if (awaitSecondsOrRow(1, rows / 2)) {
        return false;
      }
      quietSeconds = jit.getTotalCompilationTime() - compiled < 100 ? quietSeconds + 1 : 0;
    }
    return true;
  }

  private static Map<String, Long> cpuByThread(Mark start, Mark end) {
    Map<String, Long> used = new TreeMap<>(end.cpuByThread());
    used.replaceAll((name, nanos) -> nanos - start.cpuByThread().getOrDefault(name, 0L));
    // A snapshot starts a reader thread for each chunk, under one name.
    used.values().removeIf(nanos -> nanos < 0);
    long named = used.values().stream().mapToLong(Long::longValue).sum();
    used.put("the rest: GC, JIT and threads that ended", end.cpuNanos() - start.cpuNanos() - named);
    end.cpuByServer()
        .forEach(
            (title, nanos) -> used.put(title, nanos - start.cpuByServer().getOrDefault(title, 0L)));
    return used;
  }

  /** Waits for some seconds or for a row, whichever comes first. */
  private Mark markAfter(int seconds, long lastRow) throws Exception {
    awaitSecondsOrRow(seconds, lastRow);
    awaitRow(Math.min(lastRow, (done.getAsLong() / CHUNK_ROWS + 1) * CHUNK_ROWS + CHUNK_ROWS / 2));
    return mark();
  }

  /** Returns whether the row came. */
  private boolean awaitSecondsOrRow(int seconds, long row) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    job.await("rows", () -> System.nanoTime() > deadline || done.getAsLong() >= row);
    return done.getAsLong() >= row;
  }

  void awaitRow(long row) throws InterruptedException {
    for (int waited = 0; done.getAsLong() < row; waited++) {
      if (waited > 60_000) {
        throw new IllegalStateException("Row " + row + " did not come");
      }
      Thread.sleep(1);
    }
  }
}
