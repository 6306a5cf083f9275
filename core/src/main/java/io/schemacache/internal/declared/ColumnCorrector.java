package io.schemacache.internal.declared;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.kafka.connect.source.SourceRecord;

/** What an adapter knows of the faults in its connector's declarations. */
public interface ColumnCorrector {
  /** Returns the corrections to some columns of a table, as stock declares them. */
  List<ColumnCorrection> of(TableId table, List<Column> columns);

  /** Returns the key that a table's rows really have. */
  default List<String> keyOf(TableId table, List<String> stocks) {
    return stocks;
  }

  /** Whether each record has the key that its table had at the time. */
  default boolean recordsShowKey() {
    return false;
  }

  /** Returns the events of a record of DDL, with what stock leaves out of them. */
  default List<SchemaChangeEvent> complete(SourceRecord ddl, List<SchemaChangeEvent> stocks) {
    return stocks;
  }

  /** Returns a table's true declaration. */
  default Schema applyTo(TableId table, Schema stock) {
    return SchemaChanges.with(
        stock,
        apply(of(table, stock.getColumns()), stock.getColumns()),
        keyOf(table, stock.primaryKeys()));
  }

  /** Returns the columns that remain, with their true types. */
  static List<Column> apply(List<ColumnCorrection> corrections, List<Column> columns) {
    List<Column> corrected = new ArrayList<>(columns);
    for (ColumnCorrection correction : corrections) {
      DataType type = correction.type;
      if (type == null) {
        corrected.removeIf(column -> column.getName().equals(correction.column));
      } else {
        corrected.replaceAll(
            column -> column.getName().equals(correction.column) ? retyped(column, type) : column);
      }
    }
    return corrected;
  }

  /** Returns a column with another type, and all else as it was. */
  static Column retyped(Column column, DataType type) {
    return Column.physicalColumn(
        column.getName(), type, column.getComment(), column.getDefaultValueExpression());
  }
}
