package io.schemacache.mysql.fix.xa;

import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the binlog events that reverse a transaction's. */
final class ReverseEvents {
  /** Beyond the six bytes of a real table number, which may mean another table by now. */
  private static final long OWN_NUMBERS = 1L << 48;

  private ReverseEvents() {}

  /** Returns the number of a rows event's table, or -1 for any other event. */
  static long tableOf(@Nullable EventData data) {
    if (data instanceof WriteRowsEventData) {
      return ((WriteRowsEventData) data).getTableId();
    }
    if (data instanceof DeleteRowsEventData) {
      return ((DeleteRowsEventData) data).getTableId();
    }
    return data instanceof UpdateRowsEventData ? ((UpdateRowsEventData) data).getTableId() : -1;
  }

  static int rowsIn(EventData data) {
    if (data instanceof WriteRowsEventData) {
      return ((WriteRowsEventData) data).getRows().size();
    }
    return data instanceof DeleteRowsEventData
        ? ((DeleteRowsEventData) data).getRows().size()
        : ((UpdateRowsEventData) data).getRows().size();
  }

  /** Returns the table map for the reverse events of a table. */
  static Event renumbered(TableMapEventData original) {
    TableMapEventData map = new TableMapEventData();
    map.setTableId(OWN_NUMBERS + original.getTableId());
    map.setDatabase(original.getDatabase());
    map.setTable(original.getTable());
    return event(EventType.TABLE_MAP, map);
  }

  /** Returns the event that reverses a rows event, last row first. */
  static Event of(EventData data) {
    long table = OWN_NUMBERS + tableOf(data);
    if (data instanceof WriteRowsEventData) {
      DeleteRowsEventData delete = new DeleteRowsEventData();
      delete.setTableId(table);
      delete.setRows(backwards(((WriteRowsEventData) data).getRows()));
      return event(EventType.EXT_DELETE_ROWS, delete);
    }
    if (data instanceof DeleteRowsEventData) {
      WriteRowsEventData insert = new WriteRowsEventData();
      insert.setTableId(table);
      insert.setRows(backwards(((DeleteRowsEventData) data).getRows()));
      return event(EventType.EXT_WRITE_ROWS, insert);
    }
    UpdateRowsEventData update = new UpdateRowsEventData();
    update.setTableId(table);
    update.setRows(backwards(((UpdateRowsEventData) data).getRows()));
    update.getRows().replaceAll(row -> new AbstractMap.SimpleEntry<>(row.getValue(), row.getKey()));
    return event(EventType.EXT_UPDATE_ROWS, update);
  }

  private static <R> List<R> backwards(List<R> rows) {
    List<R> copy = new ArrayList<>(rows);
    Collections.reverse(copy);
    return copy;
  }

  private static Event event(EventType type, EventData data) {
    EventHeaderV4 header = new EventHeaderV4();
    header.setEventType(type);
    return new Event(header, data);
  }
}
