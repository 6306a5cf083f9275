package io.schemacache.internal.log;

import io.schemacache.internal.runtime.Connector;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.metrics.Gauge;
import org.slf4j.LoggerFactory;

/**
 * The CPU time, in milliseconds per second, of the busiest Debezium reader thread that one job has
 * in this JVM. It only watches threads, so it costs a row nothing and leaves the reader as stock.
 *
 * <p>A snapshot starts a thread for each chunk, and ends it in the next fetch. So threads are also
 * looked at before each fetch, and those of one name count as one.
 */
public final class ReaderBusyTime implements Gauge<Long>, SplitReaderAccess.Hook {
  /** The threads on which Flink CDC runs snapshots, and most databases' logs. */
  private static final String COMMON_NAMES = "debezium-(snapshot-)?reader-\\d+";

  private static final long MINIMUM_WINDOW_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Pattern names;

  // A reader thread inherits both from the task's thread, and the class loader is the job's own.
  private final ThreadGroup group = Thread.currentThread().getThreadGroup();
  private final ClassLoader jobLoader = Thread.currentThread().getContextClassLoader();

  private Map<Long, Long> cpuNanosByThread = new HashMap<>();
  private final Map<String, Long> usedByName = new HashMap<>();
  private long sampledAt = System.nanoTime();
  private long value;

  /** Must be called on the task's thread. */
  public ReaderBusyTime(Connector connector) {
    this.names = Pattern.compile(COMMON_NAMES + "|" + connector.readerThread());
    sample();
    usedByName.clear();
  }

  /** Has the gauge look before each of a reader's fetches. */
  public void follow(SourceReader<?, ?> reader) {
    try {
      SplitReaderAccess.add(reader, this);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      failed(e);
    }
  }

  @Override
  public void beforeFetch(Object splitReader) {
    sample();
  }

  @Override
  public void failed(Throwable failure) {
    LoggerFactory.getLogger(ReaderBusyTime.class)
        .debug("Ended reader threads will not be counted", failure);
  }

  /** Returns the average since the previous call, or that call's result if it was a moment ago. */
  @Override
  public synchronized Long getValue() {
    long window = System.nanoTime() - sampledAt;
    if (window >= MINIMUM_WINDOW_NANOS) {
      sample();
      long busiest = usedByName.values().stream().max(Long::compare).orElse(0L);
      value = Math.min(1000, Math.round(1000.0 * busiest / window));
      usedByName.clear();
      sampledAt += window;
    }
    return value;
  }

  @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
  private synchronized void sample() {
    Thread[] threads = new Thread[2 * group.activeCount() + 8];
    Map<Long, Long> cpuNanos = new HashMap<>();
    for (Thread thread : Arrays.copyOf(threads, group.enumerate(threads))) {
      if (thread.getContextClassLoader() == jobLoader
          && names.matcher(thread.getName()).matches()) {
        long now = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
        cpuNanos.put(thread.getId(), now);
        // A thread that has just ended gives -1.
        usedByName.merge(
            thread.getName(),
            Math.max(0, now - cpuNanosByThread.getOrDefault(thread.getId(), 0L)),
            Long::sum);
      }
    }
    cpuNanosByThread = cpuNanos;
  }
}
