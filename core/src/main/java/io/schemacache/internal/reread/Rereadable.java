package io.schemacache.internal.reread;

import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import java.sql.SQLException;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.schema.Column;

/** What an adapter knows of its connector's tables and state, for reading a table again. */
public interface Rereadable {
  /** Returns the tables that a snapshot would read today. */
  List<TableId> captured() throws SQLException;

  /** Returns a table as it is today. */
  Table describe(TableId table) throws SQLException;

  /** Returns the key that a table is to be declared with. */
  default List<String> keyOf(Table table) {
    return table.primaryKeyColumnNames();
  }

  /** Whether stock can cut a table into chunks. */
  boolean canSplit(Table table);

  boolean beginsWithSnapshot();

  /** Returns an enumerator's state that has assigned the log, and has no table. */
  Object emptyState() throws ReflectiveOperationException, SQLException;

  SourceSplit emptyLogSplit();

  /**
   * Whether the log's reader must start from the tables as the chunks had them, and not as they are
   * by then.
   */
  boolean startsLogWithChunksTables();

  /** Returns a note of where the log is, for {@code TableNotes.REREAD}. */
  String logPosition();

  /** Returns the event with which a reader's emitter would declare a table today. */
  CreateTableEvent declareToday(Object reader, TableId table)
      throws ReflectiveOperationException, SQLException;

  /** Returns the columns that stock would declare for a table of a split. */
  List<Column> columnsOf(Table table) throws ReflectiveOperationException;

  /** Returns a table's name as the source's options have it. */
  org.apache.flink.cdc.common.event.TableId nameInOptions(TableId table);
}
