package io.schemacache.mysql.fix.value;

import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import io.debezium.relational.TableId;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.mysql.fix.reader.BinlogReading;
import io.schemacache.mysql.fix.reader.EventFix;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;

/**
 * Stops at a change of a captured table that a session has logged without some of its columns.
 * Stock checks only the server's setting, and then restarts for ever with advice that does not
 * help.
 */
public final class PartialImage implements EventFix.Factory {
  /** A statement maps its tables anew, and has at most 61. */
  private static final int MOST_TABLES = 1_000;

  @Override
  public EventFix create(BinlogReading reading) {
    StatefulTaskContext context = reading.context;
    Map<Long, Integer> widths = new HashMap<>();
    return (event, next) -> {
      EventData data = event.getData();
      if (data instanceof TableMapEventData) {
        TableMapEventData map = (TableMapEventData) data;
        if (widths.size() > MOST_TABLES) {
          widths.clear();
        }
        widths.put(map.getTableId(), map.getColumnTypes().length);
      } else if (data instanceof UpdateRowsEventData) {
        UpdateRowsEventData rows = (UpdateRowsEventData) data;
        check(event, rows.getTableId(), rows.getIncludedColumnsBeforeUpdate(), widths, context);
        check(event, rows.getTableId(), rows.getIncludedColumns(), widths, context);
      } else if (data instanceof WriteRowsEventData) {
        WriteRowsEventData rows = (WriteRowsEventData) data;
        check(event, rows.getTableId(), rows.getIncludedColumns(), widths, context);
      } else if (data instanceof DeleteRowsEventData) {
        DeleteRowsEventData rows = (DeleteRowsEventData) data;
        check(event, rows.getTableId(), rows.getIncludedColumns(), widths, context);
      }
      next.onEvent(event);
    };
  }

  private static void check(
      Event event,
      long number,
      BitSet present,
      Map<Long, Integer> widths,
      StatefulTaskContext context) {
    if (present.cardinality() >= widths.getOrDefault(number, 0)) {
      return;
    }
    TableId table = context.getDatabaseSchema().getTableId(number);
    if (table != null && UnreadableEvents.isWanted(event, context)) {
      throw Stop.of(
          table,
          "The change of table "
              + table
              + " at "
              + UnreadableEvents.placeOf(event, context)
              + " lacks some of its columns. Set binlog_row_image to FULL in every session that writes."
              + UnreadableEvents.WAY_ON);
    }
  }
}
