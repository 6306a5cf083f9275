package io.schemacache.internal.log;

import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.runtime.Metrics;
import io.schemacache.internal.runtime.Options;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether one source reader's plans for its log may run, when they are checked, and what they did.
 */
public final class Supervisor {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);

  /**
   * A count with one writer, the log reader's thread, which a locked instruction per row would
   * slow.
   */
  public static final class Count {
    private final AtomicLong count = new AtomicLong();

    public void add(long amount) {
      count.lazySet(count.get() + amount);
    }

    public long get() {
      return count.get();
    }
  }

  /** An adapter's way into its connector's reader. */
  public interface Hookup {
    void run() throws ReflectiveOperationException;
  }

  public final Count decodedRows = new Count();
  public final Count handedOverRows = new Count();
  public final Count builtImages = new Count();
  public final Count handedOverImages = new Count();
  public final Count comparisons = new Count();
  public final Count noRoom = new Count();

  private final String log;
  private final AtomicBoolean off = new AtomicBoolean();
  private final AtomicBoolean failureLogged = new AtomicBoolean();
  private volatile boolean installed;

  // Set before any log reader's thread starts.
  private Options options = Options.DEFAULTS;
  private Runnable onMismatch = () -> {};

  /**
   * Creates a supervisor whose plans are not installed.
   *
   * @param log the adapter's name for its log, in options, metrics and messages
   */
  public Supervisor(String log) {
    this.log = log;
  }

  /**
   * Has an adapter hook its plans into a reader, unless they are switched off. Returns the sentence
   * for the start-up line.
   */
  public String start(Options settings, Runnable countMismatch, Hookup hookup) {
    boolean on = false;
    if (settings.isOn(log)) {
      configure(settings, countMismatch);
      try {
        hookup.run();
        on = true;
      } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
        cannotHook(e);
      }
    }
    return Character.toUpperCase(log.charAt(0))
        + log.substring(1)
        + " plans are "
        + (on ? "on." : "off.");
  }

  public void configure(Options options, Runnable onMismatch) {
    this.options = options;
    this.onMismatch = onMismatch;
  }

  public void register(MetricGroup parent) {
    MetricGroup group = parent.addGroup(log);
    group.gauge("enabled", (Gauge<Integer>) () -> installed && mayRun() ? 1 : 0);
    Metrics.counter(group, "decodedRowCount", decodedRows::get);
    Metrics.counter(group, "handedOverRowCount", handedOverRows::get);
    Metrics.counter(group, "builtImageCount", builtImages::get);
    Metrics.counter(group, "handedOverImageCount", handedOverImages::get);
    Metrics.counter(group, "comparisonCount", comparisons::get);
    Metrics.counter(group, "noRoomCount", noRoom::get);
  }

  public boolean mayRun() {
    return !off.get();
  }

  public void installed() {
    installed = true;
  }

  /** Whether the next {@code count} items hold one to verify, after {@code done} earlier ones. */
  public boolean isSampled(long done, int count) {
    long verifyEvery = options.verifyEvery();
    return verifyEvery != 0 && done % verifyEvery + count >= verifyEvery;
  }

  /** Returns how many tables the user wants planned, whatever memory they take. */
  public long leastTables() {
    return options.maximumSize();
  }

  /** Counts a time that a table kept stock's generator for want of memory. */
  public void noRoomFor(Object table) {
    noRoom.add(1);
    if (noRoom.get() == 1) {
      LOG.warn(
          "Schema Cache's {} plans have no room for table {}, so stock's slower code builds its rows. The events are the same."
              + " Set schema-cache.maximum-size to the number of captured tables to plan them all. Further tables are only counted.",
          log,
          table);
    }
  }

  /** Ends the plans. {@code where} must hold no row values. */
  public void mismatch(String where) {
    if (off.compareAndSet(false, true)) {
      onMismatch.run();
      LOG.error(
          "Schema Cache's {} plans differ from stock in {}. This and all later events get"
              + " stock's result. Earlier, unverified rows may be wrong: please report this.",
          log,
          where);
    }
  }

  public void cannotHook(Throwable cause) {
    if (off.compareAndSet(false, true)) {
      LOG.warn(
          "Schema Cache's {} plans are off: this connector release has no place for them ({})."
              + " The events are the same, and the deserializer is still cached.",
          log,
          cause.toString());
    }
  }

  /**
   * Notes that our code failed where stock's does not. A failure to link would strike every event,
   * so it ends the plans. An error of the JVM itself goes on to the connector, as it would from
   * stock's code.
   */
  public void failed(Throwable failure) {
    if (failure instanceof VirtualMachineError) {
      throw (VirtualMachineError) failure;
    }
    if (failure instanceof LinkageError) {
      cannotHook(failure);
    } else if (failureLogged.compareAndSet(false, true)) {
      LOG.warn(
          "Schema Cache's {} plans failed on an event, which stock's code then read. The events"
              + " are the same. Please report this.",
          log,
          Failures.withoutMessages(failure));
    }
  }
}
