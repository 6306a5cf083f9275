package io.schemacache.mysql.binlog;

import io.schemacache.internal.Failures;
import io.schemacache.internal.event.Options;
import io.schemacache.internal.source.CacheMetrics;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether one source reader's binlog plans may run, when they are checked, and what they did. */
final class Supervisor {
  private static final Logger LOG = LoggerFactory.getLogger(BinlogExtension.class);

  /** A count with one writer, the binlog thread, which a locked instruction per row would slow. */
  static final class Tally {
    private final AtomicLong count = new AtomicLong();

    void add(long amount) {
      count.lazySet(count.get() + amount);
    }

    long get() {
      return count.get();
    }
  }

  final Tally decodedRows = new Tally();
  final Tally handedOverRows = new Tally();
  final Tally builtImages = new Tally();
  final Tally handedOverImages = new Tally();
  final Tally comparisons = new Tally();
  final Tally noRoom = new Tally();

  private final AtomicBoolean off = new AtomicBoolean();
  private final AtomicBoolean failureLogged = new AtomicBoolean();
  private volatile boolean installed;

  // Set before any binlog thread starts.
  private Options options = Options.DEFAULTS;
  private Runnable onMismatch = () -> {};

  void configure(Options options, Runnable onMismatch) {
    this.options = options;
    this.onMismatch = onMismatch;
  }

  void register(MetricGroup parent) {
    MetricGroup group = parent.addGroup("binlog");
    group.gauge("enabled", (Gauge<Integer>) () -> installed && mayRun() ? 1 : 0);
    CacheMetrics.counter(group, "decodedRowCount", decodedRows::get);
    CacheMetrics.counter(group, "handedOverRowCount", handedOverRows::get);
    CacheMetrics.counter(group, "builtImageCount", builtImages::get);
    CacheMetrics.counter(group, "handedOverImageCount", handedOverImages::get);
    CacheMetrics.counter(group, "comparisonCount", comparisons::get);
    CacheMetrics.counter(group, "noRoomCount", noRoom::get);
  }

  boolean mayRun() {
    return !off.get();
  }

  void installed() {
    installed = true;
  }

  /** Whether the next {@code count} items hold one to verify, after {@code done} earlier ones. */
  boolean isSampled(long done, int count) {
    long verifyEvery = options.verifyEvery();
    return verifyEvery != 0 && done % verifyEvery + count >= verifyEvery;
  }

  /** Returns how many tables the user wants planned, whatever memory they take. */
  long leastTables() {
    return options.maximumSize();
  }

  /** Counts a time that a table kept stock's generator for want of memory. */
  void noRoomFor(Object table) {
    noRoom.add(1);
    if (noRoom.get() == 1) {
      LOG.warn(
          "Schema Cache's binlog plans have no room for table {}, so stock's slower code builds its rows. The events are the same."
              + " Set schema-cache.maximum-size to the number of captured tables to plan them all. Further tables are only counted.",
          table);
    }
  }

  /** Ends the plans. {@code where} must hold no row values. */
  void mismatch(String where) {
    if (off.compareAndSet(false, true)) {
      onMismatch.run();
      LOG.error(
          "Schema Cache's binlog plans differ from stock in {}. This and all later events get"
              + " stock's result. Earlier, unverified rows may be wrong: please report this.",
          where);
    }
  }

  void cannotHook(Throwable cause) {
    if (off.compareAndSet(false, true)) {
      LOG.warn(
          "Schema Cache's binlog plans are off: this connector release has no place for them ({})."
              + " The events are the same, and the deserializer is still cached.",
          cause.toString());
    }
  }

  /**
   * Notes that our code failed where stock's does not. A failure to link would strike every event,
   * so it ends the plans. An error of the JVM itself goes on to the connector, as it would from
   * stock's code.
   */
  void failed(Throwable failure) {
    if (failure instanceof VirtualMachineError) {
      throw (VirtualMachineError) failure;
    }
    if (failure instanceof LinkageError) {
      cannotHook(failure);
    } else if (failureLogged.compareAndSet(false, true)) {
      LOG.warn(
          "Schema Cache's binlog plans failed on an event, which stock's code then read. The events"
              + " are the same. Please report this.",
          Failures.withoutMessages(failure));
    }
  }
}
