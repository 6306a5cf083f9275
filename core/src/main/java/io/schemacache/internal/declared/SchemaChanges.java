package io.schemacache.internal.declared;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.AlterColumnTypeEvent;
import org.apache.flink.cdc.common.event.DropColumnEvent;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;

/** Makes the schema events that a corrected declaration needs. */
final class SchemaChanges {
  private SchemaChanges() {}

  /** Whether the sink's old rows get a value in a column that they have not had. */
  static boolean fillsOldRows(SchemaChangeEvent event, DeclarationRules rules) {
    if (rules.ignoresChanges) {
      return false;
    }
    return event instanceof AddColumnEvent
        ? ((AddColumnEvent) event)
            .getAddedColumns().stream()
                .anyMatch(added -> added.getAddColumn().getDefaultValueExpression() != null)
        : event instanceof RenameColumnEvent && !rules.isLenient;
  }

  /** Returns the events that lead from stock's columns to the corrected ones. */
  static List<SchemaChangeEvent> between(
      TableId table, List<Column> stock, List<Column> corrected) {
    Map<String, DataType> retyped = new HashMap<>();
    corrected.forEach(column -> retyped.put(column.getName(), column.getType()));
    List<String> dropped =
        stock.stream()
            .map(Column::getName)
            .filter(name -> !retyped.containsKey(name))
            .collect(Collectors.toList());
    stock.forEach(column -> retyped.remove(column.getName(), column.getType()));
    List<SchemaChangeEvent> events = new ArrayList<>();
    if (!dropped.isEmpty()) {
      events.add(new DropColumnEvent(table, dropped));
    }
    if (!retyped.isEmpty()) {
      events.add(new AlterColumnTypeEvent(table, retyped));
    }
    return events;
  }

  /** Returns the events that lead from some columns to others, each for one column. */
  static List<SchemaChangeEvent> steps(
      TableId table, List<Column> before, List<Column> after, Map<String, String> renamed) {
    Map<String, Column> unmatched =
        after.stream().collect(Collectors.toMap(Column::getName, column -> column));
    List<SchemaChangeEvent> events = new ArrayList<>();
    for (Column old : before) {
      Column now = unmatched.remove(renamed.getOrDefault(old.getName(), old.getName()));
      if (now == null) {
        events.add(new DropColumnEvent(table, Collections.singletonList(old.getName())));
        continue;
      }
      if (!now.getName().equals(old.getName())) {
        events.add(
            new RenameColumnEvent(table, Collections.singletonMap(old.getName(), now.getName())));
      }
      if (!now.getType().equals(old.getType())) {
        events.add(
            new AlterColumnTypeEvent(
                table, Collections.singletonMap(now.getName(), now.getType())));
      }
    }
    for (int i = 0; i < after.size(); i++) {
      if (unmatched.containsKey(after.get(i).getName())) {
        events.add(
            new AddColumnEvent(
                table,
                Collections.singletonList(
                    i == 0
                        ? new AddColumnEvent.ColumnWithPosition(
                            after.get(i), AddColumnEvent.ColumnPosition.FIRST, null)
                        : new AddColumnEvent.ColumnWithPosition(
                            after.get(i),
                            AddColumnEvent.ColumnPosition.AFTER,
                            after.get(i - 1).getName()))));
      }
    }
    return events;
  }

  /**
   * Returns the events that give a table today's columns before all of its rows come again. No
   * column becomes NOT NULL or gets a default, which a sink that has kept its rows could refuse.
   */
  static List<SchemaChangeEvent> forReread(Schema declared, TableId table, List<Column> today) {
    List<Column> after = new ArrayList<>();
    for (Column column : today) {
      Optional<Column> old =
          declared.getColumns().stream()
              .filter(each -> each.getName().equalsIgnoreCase(column.getName()))
              .findFirst();
      after.add(
          Column.physicalColumn(
              old.orElse(column).getName(),
              column
                  .getType()
                  .copy(
                      column.getType().isNullable()
                          || old.map(each -> each.getType().isNullable()).orElse(true)),
              column.getComment()));
    }
    return steps(table, declared.getColumns(), after, Collections.emptyMap());
  }

  /**
   * Returns stock's event without the columns that are left out or have been announced, and with
   * the true types. That is the very event, if it is right.
   */
  static Optional<SchemaChangeEvent> fitted(
      SchemaChangeEvent stock, Schema declared, UnaryOperator<List<Column>> correct) {
    TableId table = stock.tableId();
    // MySQL takes a column's name in any letter case, and stock passes it on as it was typed.
    UnaryOperator<String> spelt =
        name ->
            declared.getColumn(name).isPresent()
                ? name
                : declared.getColumnNames().stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .orElse(name);
    Predicate<String> isDeclared = name -> declared.getColumn(spelt.apply(name)).isPresent();
    if (stock instanceof AddColumnEvent) {
      List<AddColumnEvent.ColumnWithPosition> added = ((AddColumnEvent) stock).getAddedColumns();
      List<AddColumnEvent.ColumnWithPosition> kept = new ArrayList<>();
      for (AddColumnEvent.ColumnWithPosition each : added) {
        if (!isDeclared.test(each.getAddColumn().getName())) {
          correct
              .apply(Collections.singletonList(each.getAddColumn()))
              .forEach(column -> kept.add(placed(column, each, isDeclared, spelt)));
        }
      }
      return choose(
          stock, kept.equals(added), kept.isEmpty(), () -> new AddColumnEvent(table, kept));
    }
    if (stock instanceof AlterColumnTypeEvent) {
      Map<String, DataType> types = ((AlterColumnTypeEvent) stock).getTypeMapping();
      Map<String, DataType> kept =
          correct
              .apply(
                  types.keySet().stream()
                      .filter(isDeclared)
                      .map(name -> Column.physicalColumn(spelt.apply(name), types.get(name)))
                      .collect(Collectors.toList()))
              .stream()
              .collect(Collectors.toMap(Column::getName, Column::getType));
      return choose(
          stock, kept.equals(types), kept.isEmpty(), () -> new AlterColumnTypeEvent(table, kept));
    }
    if (stock instanceof DropColumnEvent) {
      List<String> dropped = ((DropColumnEvent) stock).getDroppedColumnNames();
      List<String> kept =
          dropped.stream().filter(isDeclared).map(spelt).collect(Collectors.toList());
      return choose(
          stock, kept.equals(dropped), kept.isEmpty(), () -> new DropColumnEvent(table, kept));
    }
    if (stock instanceof RenameColumnEvent) {
      Map<String, String> names = ((RenameColumnEvent) stock).getNameMapping();
      Map<String, String> kept =
          names.keySet().stream()
              .filter(isDeclared)
              .filter(name -> !spelt.apply(name).equals(names.get(name)))
              .collect(Collectors.toMap(spelt, names::get));
      return choose(
          stock, kept.equals(names), kept.isEmpty(), () -> new RenameColumnEvent(table, kept));
    }
    return Optional.of(stock);
  }

  /** A column goes last if its neighbour is not declared. Rows go by name, so any place will do. */
  private static AddColumnEvent.ColumnWithPosition placed(
      Column column,
      AddColumnEvent.ColumnWithPosition stock,
      Predicate<String> isDeclared,
      UnaryOperator<String> spelt) {
    String neighbour = stock.getExistedColumnName();
    return neighbour == null || isDeclared.test(neighbour)
        ? new AddColumnEvent.ColumnWithPosition(
            column, stock.getPosition(), neighbour == null ? null : spelt.apply(neighbour))
        : new AddColumnEvent.ColumnWithPosition(column);
  }

  private static Optional<SchemaChangeEvent> choose(
      SchemaChangeEvent stock, boolean same, boolean empty, Supplier<SchemaChangeEvent> other) {
    return same ? Optional.of(stock) : empty ? Optional.empty() : Optional.of(other.get());
  }

  /** Returns a table with other columns and another key. */
  static Schema with(Schema table, List<Column> columns, List<String> key) {
    return Schema.newBuilder()
        .setColumns(columns)
        .primaryKey(key)
        .partitionKey(table.partitionKeys())
        .options(table.options())
        .comment(table.comment())
        .build();
  }
}
