package io.schemacache.internal.declared;

import io.schemacache.internal.runtime.Stop;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.AlterColumnTypeEvent;
import org.apache.flink.cdc.common.event.DropColumnEvent;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Works out how a table has changed from a row that has no {@link Description}, as when another
 * table is renamed to it.
 */
final class UndescribedRows {
  private final SchemaDataTypeInference inference;

  UndescribedRows(SchemaDataTypeInference inference) {
    this.inference = inference;
  }

  /** Announces what the row shows. It is older than the declaration unless that is confirmed. */
  void follow(DeclaredTable table, Schema row, Reshaping reshaping, boolean confirmed) {
    Map<String, String> renamed =
        new RowShape(table.columns(), row, table.rules).renamed(reshaping);
    if (table.rules.announces && !renamed.isEmpty()) {
      table.announce(new RenameColumnEvent(table.id, renamed));
    }
    RowShape shape = new RowShape(table.columns(), row, table.rules);
    List<Column> added = table.correct(shape.added(inference, reshaping));
    if (!table.rules.announces) {
      added.forEach(
          column ->
              table.name(
                  column.getName(),
                  "is left out, because it is new and the source gives no schema changes"));
      return;
    }
    if (confirmed && !shape.missing().isEmpty()) {
      refuseToGuess(table.id, shape.missing(), added, reshaping);
      table.announce(new DropColumnEvent(table.id, shape.missing()));
    }
    if (!added.isEmpty()) {
      table.announce(
          new AddColumnEvent(
              table.id,
              added.stream()
                  .map(AddColumnEvent.ColumnWithPosition::new)
                  .collect(Collectors.toList())));
      added.forEach(column -> table.name(column.getName(), "is announced, because rows have it"));
    }
    Map<String, DataType> widened = reshaping.widened(table.columns());
    shape
        .widened(inference)
        .forEach(
            (column, type) ->
                widened.merge(column, type, (other, same) -> type.copy(other.isNullable())));
    if (!widened.isEmpty()) {
      table.announce(new AlterColumnTypeEvent(table.id, widened));
      widened.forEach((column, type) -> table.name(column, "is announced as " + type));
    }
  }

  /** Stops unless a row has the declared columns, for a table whose every change is described. */
  void requireDeclared(DeclaredTable table, Schema row) {
    RowShape shape = new RowShape(table.columns(), row, table.rules);
    if (!shape.missing().isEmpty()
        || !table.correct(shape.added(inference, Reshaping.unknown())).isEmpty()) {
      throw table.changedInSnapshot();
    }
  }

  /** Stops unless a record's key has the columns of the declared one. */
  static void requireKey(DeclaredTable table, @Nullable Schema key) {
    List<Column> declared =
        table.key().stream()
            .map(name -> Column.physicalColumn(name, DataTypes.INT()))
            .collect(Collectors.toList());
    if (!declared.isEmpty()
        && (key == null
            || key.fields().size() != declared.size()
            || !new RowShape(declared, key, table.rules).missing().isEmpty())) {
      throw table.keyChanged(
          key == null
              ? Collections.emptyList()
              : key.fields().stream().map(Field::name).collect(Collectors.toList()));
    }
  }

  /** Taking a rename for a drop would have the sink drop the column's data. */
  private static void refuseToGuess(
      TableId table, List<String> lost, List<Column> added, Reshaping reshaping) {
    List<String> gained = added.stream().map(Column::getName).collect(Collectors.toList());
    if (!reshaping.explains(lost) && !reshaping.explains(gained)) {
      throw Stop.of(
          table,
          String.format(
              "Table %s has lost the columns %s and gained %s, and no statement says whether that is a rename. To go on, %s.",
              table, lost, gained, Stop.READ_AGAIN));
    }
  }
}
