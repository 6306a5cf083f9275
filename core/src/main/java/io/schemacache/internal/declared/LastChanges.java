package io.schemacache.internal.declared;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;

/**
 * The schema changes that each table has had with no row in between, if the last has come since the
 * previous checkpoint. The pipeline's registry of schemas takes its part of a checkpoint first, and
 * so may lack them. A restored source gives them again, and the registry skips those that it has,
 * if they are the very same.
 */
final class LastChanges {
  private static final ColumnNotes FORMAT = new ColumnNotes("schema-cache.earlier.");

  // The table's notes have what its columns before and after do not show.
  private static final String PREFIX = "last.";
  private static final String OLD_NAME = PREFIX + "old-name.";
  private static final String ADDED = PREFIX + "added.";
  private static final String DEFAULT = PREFIX + "default.";
  private static final String COMMENT = PREFIX + "comment.";

  private final Map<TableId, List<Column>> earlier = new HashMap<>();
  private final TableNotes notes;

  LastChanges(TableNotes notes) {
    this.notes = notes;
  }

  /**
   * Notes a change that is going out. It follows the table's last one unless a row has come since.
   */
  void add(SchemaChangeEvent change, List<Column> before, boolean follows) {
    String table = TableNotes.nameOf(change.tableId());
    Map<String, String> renamed =
        change instanceof RenameColumnEvent
            ? ((RenameColumnEvent) change).getNameMapping()
            : Collections.emptyMap();
    List<Column> added =
        change instanceof AddColumnEvent
            ? ((AddColumnEvent) change)
                .getAddedColumns().stream()
                    .map(AddColumnEvent.ColumnWithPosition::getAddColumn)
                    .collect(Collectors.toList())
            : Collections.emptyList();
    List<Column> first = earlier.get(change.tableId());
    // Once a name has been used again, the registry cannot tell that it has the changes before
    // that.
    if (!follows
        || first == null
        || first.stream()
            .map(Column::getName)
            .anyMatch(
                name ->
                    renamed.containsValue(name)
                        || added.stream().anyMatch(column -> column.getName().equals(name)))
        || renamed.keySet().stream().anyMatch(name -> notes.get(table, ADDED + name) != null)) {
      earlier.put(change.tableId(), before);
      notes.clear(table, PREFIX);
    }
    renamed.forEach(
        (from, to) ->
            notes.put(
                table, OLD_NAME + to, Objects.toString(notes.get(table, OLD_NAME + from), from)));
    for (Column column : added) {
      notes.put(table, ADDED + column.getName(), "");
      notes.put(table, DEFAULT + column.getName(), column.getDefaultValueExpression());
      notes.put(table, COMMENT + column.getName(), column.getComment());
    }
  }

  /** Returns what a restored table was before its last changes. */
  Optional<List<Column>> before(TableId table) {
    return Optional.ofNullable(earlier.get(table));
  }

  /** Returns the name that a column had before them. */
  String oldNameOf(TableId table, String column) {
    return Objects.toString(notes.get(TableNotes.nameOf(table), OLD_NAME + column), column);
  }

  /** Returns the changes that have led from those columns to the restored ones. */
  List<SchemaChangeEvent> between(TableId id, List<Column> before, List<Column> after) {
    String table = TableNotes.nameOf(id);
    Map<String, String> renamed = new HashMap<>();
    List<Column> asAnnounced = new ArrayList<>();
    for (Column column : after) {
      String name = column.getName();
      String oldName = notes.get(table, OLD_NAME + name);
      if (oldName != null) {
        renamed.put(oldName, name);
      }
      asAnnounced.add(
          notes.get(table, ADDED + name) == null
              ? column
              : Column.physicalColumn(
                  name,
                  column.getType(),
                  notes.get(table, COMMENT + name),
                  notes.get(table, DEFAULT + name)));
    }
    return SchemaChanges.steps(id, before, asAnnounced, renamed);
  }

  void take(Map<String, String> offset) throws IOException {
    FORMAT.take(offset, earlier);
  }

  /**
   * Returns the notes for a checkpoint. The next has only those of the tables that are still to be
   * declared.
   */
  Map<String, String> write(Set<TableId> undeclared) throws IOException {
    Map<String, String> written =
        earlier.isEmpty() ? Collections.emptyMap() : FORMAT.write(false, earlier);
    earlier.keySet().retainAll(undeclared);
    return written;
  }
}
