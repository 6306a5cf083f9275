package io.schemacache.mysql.fix.reader;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.BinaryLogClient.EventListener;
import com.github.shyiko.mysql.binlog.event.Event;
import io.schemacache.internal.fix.ReaderFailure;
import io.schemacache.internal.reflect.Failures;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of Debezium's listeners on a binlog client, and puts the fixes before them. After
 * a failure of any kind it fails the job, and passes nothing on, even if the client reconnects.
 */
public final class FixedListener implements EventListener {
  private final BinlogReading reading;
  private final ReaderFailure failure;
  private final List<EventListener> debeziums;
  private EventListener first = this::toDebezium;
  private volatile boolean failed;

  private FixedListener(BinlogReading reading, List<EventListener> debeziums) {
    this.reading = reading;
    this.failure = new ReaderFailure(reading.context.getQueue());
    this.debeziums = debeziums;
  }

  /**
   * Has a client get the fixes when Debezium connects it, and not again when it reconnects.
   *
   * @param fixes returns them, the nearest to Debezium first
   */
  public static void install(
      StatefulTaskContext context,
      Supplier<BinlogReading> reading,
      Function<BinlogReading, List<EventFix>> fixes,
      Runnable afterwards) {
    context
        .getBinaryLogClient()
        .registerLifecycleListener(
            new BinaryLogClient.AbstractLifecycleListener() {
              private @Nullable FixedListener ours;

              @Override
              public void onConnect(BinaryLogClient client) {
                boolean again = ours != null;
                FixedListener listener = ours != null ? ours : replaceIn(client, reading.get());
                ours = listener;
                // An error while an event is decoded reaches no listener.
                Thread.currentThread()
                    .setUncaughtExceptionHandler((thread, cause) -> listener.fail(cause));
                if (!again) {
                  listener.guard(
                      () -> {
                        fixes.apply(listener.reading).forEach(listener::putFirst);
                        afterwards.run();
                      });
                }
              }
            });
  }

  private static FixedListener replaceIn(BinaryLogClient client, BinlogReading reading) {
    List<EventListener> debeziums =
        client.getEventListeners().stream()
            .filter(listener -> listener.getClass().getName().startsWith("io.debezium."))
            .collect(Collectors.toList());
    debeziums.forEach(client::unregisterEventListener);
    FixedListener ours = new FixedListener(reading, debeziums);
    client.registerEventListener(ours);
    return ours;
  }

  /** The client would log an exception along with the event's rows, and go on. */
  @Override
  public void onEvent(Event event) {
    try {
      if (passesEvents()) {
        first.onEvent(event);
      }
    } catch (Throwable cause) {
      fail(cause);
    }
  }

  private void guard(Runnable step) {
    try {
      step.run();
    } catch (Throwable cause) {
      fail(cause);
    }
  }

  private void toDebezium(Event event) {
    if (passesEvents()) {
      for (EventListener listener : debeziums) {
        listener.onEvent(event);
      }
    }
  }

  /** After a failure of its own, Debezium would still move the offset by heartbeats. */
  private boolean passesEvents() {
    return !failed
        && reading.isRunning()
        && reading.context.getErrorHandler().getProducerThrowable() == null;
  }

  private void fail(Throwable cause) {
    failed = true;
    failure.report(cause);
  }

  private void putFirst(EventFix fix) {
    EventListener next = first;
    first =
        event -> {
          try {
            fix.accept(event, next);
          } catch (Exception e) {
            throw Failures.rethrow(e);
          }
        };
  }
}
