package io.schemacache.internal.log;

import io.schemacache.internal.cache.Budget;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Counters;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.internal.runtime.Verifier;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether one source reader's plans for its log may run, and what becomes of their failures. */
public final class Supervisor {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);

  /** An adapter's way into its connector's reader. */
  public interface Hookup {
    void run() throws ReflectiveOperationException;
  }

  public final Counters counters;
  public final Verifier verifier;

  private final String log;
  private final CacheOptions options;
  private final AtomicBoolean unhooked = new AtomicBoolean();
  private final AtomicBoolean failureLogged = new AtomicBoolean();
  private volatile boolean installed;

  /**
   * Creates a supervisor whose plans are not installed.
   *
   * @param log the adapter's name for its log, in options, metrics and messages
   */
  public Supervisor(String log, Subtask subtask) {
    this.log = log;
    this.options = subtask.options;
    this.counters = subtask.counters;
    this.verifier = new Verifier(subtask, log, Count.LOG_COMPARISONS);
  }

  /**
   * Has an adapter hook its plans into a reader, unless they are switched off. Returns the sentence
   * for the start-up line.
   */
  public String start(Hookup hookup) {
    boolean on = false;
    if (options.isOn(log)) {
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

  public void register(MetricGroup parent) {
    MetricGroup group = parent.addGroup(log);
    group.gauge("enabled", (Gauge<Integer>) () -> installed && mayRun() ? 1 : 0);
    counters.publish(group, "decodedRowCount", Count.DECODED_ROWS);
    counters.publish(group, "handedOverRowCount", Count.HANDED_OVER_ROWS);
    counters.publish(group, "builtImageCount", Count.BUILT_IMAGES);
    counters.publish(group, "handedOverImageCount", Count.HANDED_OVER_IMAGES);
    counters.publish(group, "builtSnapshotRowCount", Count.BUILT_CHUNK_ROWS);
    counters.publish(group, "handedOverSnapshotRowCount", Count.HANDED_OVER_CHUNK_ROWS);
    counters.publish(group, "comparisonCount", Count.LOG_COMPARISONS);
    counters.publish(group, "noRoomCount", Count.TABLES_WITHOUT_ROOM);
  }

  public boolean mayRun() {
    return !unhooked.get() && !verifier.hasFoundMismatch();
  }

  public void installed() {
    installed = true;
  }

  /** Returns an account with room for as many tables as the user wants planned. */
  public Budget.Account accountOf(Budget share) {
    return share.open(options.maximumSize());
  }

  /** Counts a time that a table kept stock's generator for want of memory. */
  public void noRoomFor(Object table) {
    if (counters.increment(Count.TABLES_WITHOUT_ROOM) == 1) {
      LOG.warn(
          "Schema Cache's {} plans have no room for table {}, so stock's slower code builds its rows. The events are the same."
              + " Set schema-cache.maximum-size to the number of captured tables to plan them all. Further tables are only counted.",
          log,
          table);
    }
  }

  public void cannotHook(Throwable cause) {
    if (unhooked.compareAndSet(false, true)) {
      LOG.warn(
          "Schema Cache's {} plans are off: this connector release has no place for them ({})."
              + " The events are the same.",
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
