package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.AlterColumnTypeEvent;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DropColumnEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.RenameColumnEvent;

/**
 * What one table of a {@link WarehouseSinkFactory} holds. As real sinks do, it skips DDL that it
 * has applied already.
 */
final class Warehouse {
  private final Map<String, Map<String, String>> rows = new TreeMap<>();

  /** Each column's default. */
  private final Map<String, String> columns = new HashMap<>();

  Warehouse(String table, Recording recording) {
    for (Event event : recording.events()) {
      if (event instanceof WarehouseSinkFactory.Written written) {
        if (written.change().tableId().getTableName().equals(table)) {
          write(written);
        }
      } else if (((ChangeEvent) event).tableId().getTableName().equals(table)) {
        alter(event);
      }
    }
  }

  /** Names the rows that are missing, too many, or have another value. */
  List<String> differences(String table, Selection database) {
    Map<String, Map<String, String>> unmatched = new TreeMap<>(rows);
    List<String> wrong = new ArrayList<>();
    for (Map<String, String> row : database.rows) {
      Map<String, String> held = unmatched.remove(row.get("id"));
      if (held == null
          || !row.keySet().stream()
              .allMatch(
                  column ->
                      held.containsKey(column)
                          && Objects.equals(held.get(column), row.get(column)))) {
        wrong.add(table + " has " + held + " for " + row);
      }
    }
    unmatched.values().forEach(row -> wrong.add(table + " has " + row + " too"));
    return wrong;
  }

  private void write(WarehouseSinkFactory.Written written) {
    assertThat(written.schema().getColumnNames()).doesNotHaveDuplicates();
    if (written.change().after() == null) {
      rows.remove(DeclaredRows.cells(written.schema(), written.change().before()).get("id"));
    } else {
      Map<String, String> row = new HashMap<>(columns);
      row.putAll(DeclaredRows.cells(written.schema(), written.change().after()));
      row.keySet().retainAll(columns.keySet());
      rows.put(row.get("id"), row);
    }
  }

  private void alter(Event event) {
    List<Map<String, String>> all =
        Stream.concat(Stream.of(columns), rows.values().stream()).toList();
    if (event instanceof CreateTableEvent create) {
      if (columns.isEmpty()) {
        create.getSchema().getColumnNames().forEach(column -> columns.put(column, null));
      }
    } else if (event instanceof AddColumnEvent add) {
      add.getAddedColumns().stream()
          .map(AddColumnEvent.ColumnWithPosition::getAddColumn)
          .filter(column -> !columns.containsKey(column.getName()))
          .forEach(
              column ->
                  all.forEach(row -> row.put(column.getName(), DeclaredRows.defaultOf(column))));
    } else if (event instanceof DropColumnEvent drop) {
      all.forEach(row -> drop.getDroppedColumnNames().forEach(row::remove));
    } else if (event instanceof RenameColumnEvent rename) {
      rename
          .getNameMapping()
          .forEach(
              (from, to) ->
                  all.stream()
                      .filter(row -> row.containsKey(from))
                      .forEach(row -> row.put(to, row.remove(from))));
    } else if (!(event instanceof AlterColumnTypeEvent)) {
      rows.clear();
    }
  }
}
