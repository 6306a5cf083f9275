package io.schemacache.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import io.debezium.connector.mysql.RowDeserializers.DeleteRowsDeserializer;
import io.debezium.connector.mysql.RowDeserializers.UpdateRowsDeserializer;
import io.debezium.connector.mysql.RowDeserializers.WriteRowsDeserializer;

/**
 * The kinds of event that hold rows. MySQL writes the second version of each, MariaDB the first.
 */
enum RowsEvent {
  WRITE_1(EventType.WRITE_ROWS, WriteRowsDeserializer.class, false),
  UPDATE_1(EventType.UPDATE_ROWS, UpdateRowsDeserializer.class, false),
  DELETE_1(EventType.DELETE_ROWS, DeleteRowsDeserializer.class, false),
  WRITE_2(EventType.EXT_WRITE_ROWS, WriteRowsDeserializer.class, true),
  UPDATE_2(EventType.EXT_UPDATE_ROWS, UpdateRowsDeserializer.class, true),
  DELETE_2(EventType.EXT_DELETE_ROWS, DeleteRowsDeserializer.class, true);

  final EventType type;
  final Class<? extends AbstractRowsEventDataDeserializer<?>> stockClass;
  final boolean hasExtraData;

  RowsEvent(
      EventType type,
      Class<? extends AbstractRowsEventDataDeserializer<?>> stockClass,
      boolean hasExtraData) {
    this.type = type;
    this.stockClass = stockClass;
    this.hasExtraData = hasExtraData;
  }

  static int rowCount(EventData data) {
    if (data instanceof UpdateRowsEventData) {
      return ((UpdateRowsEventData) data).getRows().size();
    }
    return data instanceof WriteRowsEventData
        ? ((WriteRowsEventData) data).getRows().size()
        : ((DeleteRowsEventData) data).getRows().size();
  }

  /** Returns all that an event holds, for {@link Arrays#deepEquals}. */
  static Object[] contentOf(EventData data) {
    if (data instanceof UpdateRowsEventData) {
      UpdateRowsEventData update = (UpdateRowsEventData) data;
      return new Object[] {
        update.getTableId(),
        update.getIncludedColumnsBeforeUpdate(),
        update.getIncludedColumns(),
        update.getRows().stream().map(row -> new Object[] {row.getKey(), row.getValue()}).toArray()
      };
    }
    if (data instanceof WriteRowsEventData) {
      WriteRowsEventData write = (WriteRowsEventData) data;
      return new Object[] {
        write.getTableId(), write.getIncludedColumns(), write.getRows().toArray()
      };
    }
    DeleteRowsEventData delete = (DeleteRowsEventData) data;
    return new Object[] {
      delete.getTableId(), delete.getIncludedColumns(), delete.getRows().toArray()
    };
  }
}
