package io.schemacache.internal.declared;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;

/** What an adapter knows of the faults in its connector's declarations. */
public interface ColumnCorrector {
  /** Returns the corrections to some columns of a table, as stock declares them. */
  List<ColumnCorrection> of(TableId table, List<Column> columns);

  /** Returns a table's true declaration. */
  default Schema applyTo(TableId table, Schema stock) {
    return stock.copy(apply(of(table, stock.getColumns()), stock.getColumns()));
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
