package io.schemacache.internal.source;

import io.schemacache.internal.delegate.Connector;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.flink.metrics.Gauge;

/**
 * The CPU time, in milliseconds per second, of the busiest Debezium reader thread that one job has
 * in this JVM. It only watches threads, so it costs a row nothing and leaves the reader as stock.
 */
final class ReaderBusyTime implements Gauge<Long> {
  /** The threads on which Flink CDC runs snapshots, and most databases' logs. */
  private static final String COMMON_NAMES = "debezium-(snapshot-)?reader-\\d+";

  private static final long MINIMUM_WINDOW_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Pattern names;

  // A reader thread inherits both from the task's thread, and the class loader is the job's own.
  private final ThreadGroup group = Thread.currentThread().getThreadGroup();
  private final ClassLoader jobLoader = Thread.currentThread().getContextClassLoader();

  private Map<Long, Long> cpuNanosByThread;
  private long sampledAt = System.nanoTime();
  private long value;

  /** Must be called on the task's thread. */
  ReaderBusyTime(Connector connector) {
    this.names = Pattern.compile(COMMON_NAMES + "|" + connector.readerThread());
    this.cpuNanosByThread = sample();
  }

  /** Returns the average since the previous call, or that call's result if it was a moment ago. */
  @Override
  public synchronized Long getValue() {
    long window = System.nanoTime() - sampledAt;
    if (window >= MINIMUM_WINDOW_NANOS) {
      Map<Long, Long> now = sample();
      long busiest = 0;
      for (Map.Entry<Long, Long> thread : now.entrySet()) {
        long used = thread.getValue() - cpuNanosByThread.getOrDefault(thread.getKey(), 0L);
        busiest = Math.max(busiest, used);
      }
      value = Math.min(1000, Math.round(1000.0 * busiest / window));
      cpuNanosByThread = now;
      sampledAt += window;
    }
    return value;
  }

  @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
  private Map<Long, Long> sample() {
    Thread[] threads = new Thread[2 * group.activeCount() + 8];
    Map<Long, Long> cpuNanos = new HashMap<>();
    for (Thread thread : Arrays.copyOf(threads, group.enumerate(threads))) {
      if (thread.getContextClassLoader() == jobLoader
          && names.matcher(thread.getName()).matches()) {
        cpuNanos.put(
            thread.getId(), ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()));
      }
    }
    return cpuNanos;
  }
}
