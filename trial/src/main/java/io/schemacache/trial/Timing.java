package io.schemacache.trial;

import com.sun.management.OperatingSystemMXBean;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;

/** Changes, time and CPU: at a moment of a reading, or between two. */
final class Timing implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Below this, the start and the JIT compiler decide the time. */
  static final long LEAST_CHANGES = 100_000;

  /**
   * A little more than Debezium's queue and the batches on their way hold, which would end the
   * timing on a spurt.
   */
  static final long UNTIMED_TAIL = 15_000;

  private final long changes;
  private final long nanos;
  private final long cpuNanos;
  private final long taskNanos;
  private final long readerNanos;

  private Timing(long changes, long nanos, long cpuNanos, long taskNanos, long readerNanos) {
    this.changes = changes;
    this.nanos = nanos;
    this.cpuNanos = cpuNanos;
    this.taskNanos = taskNanos;
    this.readerNanos = readerNanos;
  }

  /** Call it on the source's thread, with a pattern for the name of the one that reads the log. */
  static Timing now(long changes, String readerThread) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long reader = 0;
    for (ThreadInfo thread : threads.getThreadInfo(threads.getAllThreadIds())) {
      if (thread != null && thread.getThreadName().matches(readerThread)) {
        reader += threads.getThreadCpuTime(thread.getThreadId());
      }
    }
    return new Timing(
        changes,
        System.nanoTime(),
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime(),
        threads.getCurrentThreadCpuTime(),
        reader);
  }

  Timing since(Timing start) {
    return new Timing(
        changes - start.changes,
        nanos - start.nanos,
        cpuNanos - start.cpuNanos,
        taskNanos - start.taskNanos,
        readerNanos - start.readerNanos);
  }

  long rowsPerSecond() {
    return Math.round(changes * 1e9 / nanos);
  }

  long cpuMicrosPerRow() {
    return Math.round(cpuNanos / 1e3 / changes);
  }

  long taskBusyPercent() {
    return 100 * taskNanos / nanos;
  }

  long readerBusyPercent() {
    return 100 * readerNanos / nanos;
  }

  /** With no core to spare, a thread that never rests gets about 70%. */
  String limit() {
    if (Math.max(taskBusyPercent(), readerBusyPercent()) < 70) {
      return "neither thread";
    }
    return taskNanos >= readerNanos ? "the source task" : "the log reader";
  }
}
