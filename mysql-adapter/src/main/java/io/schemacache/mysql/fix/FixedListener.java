package io.schemacache.mysql.fix;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.BinaryLogClient.EventListener;
import com.github.shyiko.mysql.binlog.event.Event;
import io.debezium.pipeline.ErrorHandler;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;

/** Takes the place of Debezium's listeners on a binlog client, and puts the fixes before them. */
public final class FixedListener implements EventListener {
  private final ErrorHandler errors;
  private final EventListener first;
  private boolean failed;

  private FixedListener(ErrorHandler errors, List<EventFix> fixes, List<EventListener> debeziums) {
    this.errors = errors;
    EventListener chain =
        event -> {
          for (EventListener listener : debeziums) {
            listener.onEvent(event);
          }
        };
    for (EventFix fix : fixes) {
      chain = before(chain, fix);
    }
    this.first = chain;
  }

  /** Has a client get the fixes when Debezium connects it, and not again when it reconnects. */
  public static void install(
      StatefulTaskContext context, Supplier<List<EventFix>> fixes, Runnable afterwards) {
    context
        .getBinaryLogClient()
        .registerLifecycleListener(
            new BinaryLogClient.AbstractLifecycleListener() {
              @Override
              public void onConnect(BinaryLogClient client) {
                List<EventListener> debeziums =
                    client.getEventListeners().stream()
                        .filter(
                            listener -> listener.getClass().getName().startsWith("io.debezium."))
                        .collect(Collectors.toList());
                if (!debeziums.isEmpty()) {
                  debeziums.forEach(client::unregisterEventListener);

                  client.registerEventListener(
                      new FixedListener(context.getErrorHandler(), fixes.get(), debeziums));
                  afterwards.run();
                }
              }
            });
  }

  @Override
  public void onEvent(Event event) {
    if (!failed) {
      first.onEvent(event);
    }
  }

  /** The client would log an exception along with the event's rows, and go on. */
  private EventListener before(EventListener next, EventFix fix) {
    return event -> {
      try {
        fix.accept(event, next);
      } catch (Exception | LinkageError e) {
        failed = true;
        errors.setProducerThrowable(e);
      }
    };
  }
}
