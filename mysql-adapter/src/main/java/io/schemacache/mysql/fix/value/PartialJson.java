package io.schemacache.mysql.fix.value;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import io.debezium.relational.TableId;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.mysql.fix.reader.BinlogReading;
import io.schemacache.mysql.fix.reader.EventFix;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;

/**
 * Stops at an UPDATE of a captured table that {@code binlog_row_value_options=PARTIAL_JSON} has
 * logged as a difference. Stock ignores the whole event, on every release. It refuses the setting
 * only if that is global when the job starts.
 */
public final class PartialJson implements EventFix.Factory {
  private final Slot<EventDeserializer> decoders =
      new Slot<>(BinaryLogClient.class, "eventDeserializer");
  private final EventType type = EventType.PARTIAL_UPDATE_ROWS_EVENT;

  public PartialJson() throws ReflectiveOperationException {}

  @Override
  public EventFix create(BinlogReading reading) {
    StatefulTaskContext context = reading.context;
    decoders
        .get(context.getBinaryLogClient())
        .setEventDataDeserializer(type, in -> new TableNumber(in.readLong(6)));
    return (event, next) -> {
      if (event.getHeader().getEventType() == type && UnreadableEvents.isWanted(event, context)) {
        // Debezium numbers the captured tables alone.
        TableId table = context.getDatabaseSchema().getTableId(event.<TableNumber>getData().value);
        if (table != null) {
          throw Stop.of(
              table,
              "The UPDATE of table "
                  + table
                  + " at "
                  + UnreadableEvents.placeOf(event, context)
                  + " holds only a part of a JSON value. Take PARTIAL_JSON out of"
                  + " binlog_row_value_options, on the server and in every session that writes."
                  + UnreadableEvents.WAY_ON);
        }
      }
      next.onEvent(event);
    };
  }

  private static final class TableNumber implements EventData {
    private static final long serialVersionUID = 1L;
    final long value;

    TableNumber(long value) {
      this.value = value;
    }
  }
}
