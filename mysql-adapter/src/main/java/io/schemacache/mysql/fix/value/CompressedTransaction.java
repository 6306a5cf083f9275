package io.schemacache.mysql.fix.value;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TransactionPayloadEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.mysql.fix.reader.BinlogReading;
import io.schemacache.mysql.fix.reader.EventFix;
import java.util.ArrayList;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;

/**
 * Stops at a transaction that {@code binlog_transaction_compression} has packed. Its tables' names
 * are packed too, so this cannot spare a transaction that touches no captured table.
 *
 * <p>Stock's binlog thread dies for want of a zstd library, and the job idles. With that library,
 * Debezium would ignore the event. Every release has the fault; only later Debezium releases read
 * such events.
 */
public final class CompressedTransaction implements EventFix.Factory {
  private final Slot<EventDeserializer> decoders =
      new Slot<>(BinaryLogClient.class, "eventDeserializer");
  private final EventType type = EventType.TRANSACTION_PAYLOAD;

  public CompressedTransaction() throws ReflectiveOperationException {}

  @Override
  public EventFix create(BinlogReading reading) {
    StatefulTaskContext context = reading.context;
    TransactionPayloadEventData unread = new TransactionPayloadEventData();
    unread.setUncompressedEvents(new ArrayList<>());
    decoders.get(context.getBinaryLogClient()).setEventDataDeserializer(type, in -> unread);
    return (event, next) -> {
      if (event.getHeader().getEventType() == type && UnreadableEvents.isWanted(event, context)) {
        throw new Stop(
            "The transaction at "
                + UnreadableEvents.placeOf(event, context)
                + " is compressed. Set binlog_transaction_compression to OFF, on the server and in"
                + " every session that writes."
                + " The log does not show which tables it has changed. So start the job anew, with a snapshot and no savepoint, and empty the sink's tables first if rows may have been deleted.");
      }
      next.onEvent(event);
    };
  }
}
