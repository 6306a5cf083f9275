package io.schemacache.internal.declared;

import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What a restored pipeline has been told of its tables. Stock declares each anew, as the database
 * or the split has it then. The pipeline keeps the old declaration, and reads or casts rows by
 * that.
 *
 * <p>So the declarations go into each checkpoint, as notes in the offset of the log's split. Stock
 * ignores them, and drops them with the offset at the next record.
 */
public final class CheckpointNotes {
  /** Each table's declaration. The flag says whether the job began with stock. */
  private static final ColumnNotes DECLARED = new ColumnNotes("schema-cache.1.");

  public final TableNotes tables;
  final LastChanges lastChanges;

  private final Map<TableId, Schema> declared;

  /** From the checkpoint, for the tables that have not been declared since. */
  private final Map<TableId, List<Column>> remembered = new HashMap<>();

  private final Map<TableId, List<Column>> inSplit = new HashMap<>();
  private boolean beganWithStock;
  private boolean followsSnapshot;
  private @Nullable Map<String, String> notes;

  CheckpointNotes(Map<TableId, Schema> declared, TableNotes tables) {
    this.tables = tables;
    this.lastChanges = new LastChanges(tables);
    this.declared = declared;
  }

  /** Takes in the log's split, and returns its offset without the notes. */
  public Map<String, String> read(Map<String, String> offset, boolean restored, boolean hasChunks)
      throws IOException {
    Map<String, String> rest = new HashMap<>(offset);
    Optional<Boolean> flag = DECLARED.take(rest, remembered);
    lastChanges.take(rest);
    tables.take(rest);
    beganWithStock = flag.orElse(beganWithStock || restored);
    followsSnapshot = hasChunks && !flag.isPresent();
    changed();
    return rest;
  }

  /** Returns an offset with the notes, for a checkpoint. */
  public Map<String, String> write(Map<String, String> offset) throws IOException {
    if (notes == null) {
      Map<TableId, List<Column>> columns = new HashMap<>(remembered);
      declared.forEach((table, schema) -> columns.put(table, schema.getColumns()));
      notes = DECLARED.write(beganWithStock, columns);
    }
    Map<String, String> all = new HashMap<>(offset);
    all.putAll(notes);
    all.putAll(lastChanges.write(remembered.keySet()));
    all.putAll(tables.write());
    return all;
  }

  /** Returns the tables that an offset has declarations of. */
  public static Set<TableId> tablesIn(Map<String, String> offset) throws IOException {
    CheckpointNotes history = new CheckpointNotes(Collections.emptyMap(), new TableNotes());
    history.read(offset, true, false);
    return history.remembered.keySet();
  }

  /** Takes in a split's tables, on a release that does not declare those itself. */
  public void noteSplit(Map<TableId, List<Column>> columns) {
    inSplit.putAll(columns);
    inSplit.keySet().removeAll(declared.keySet());
  }

  /** Whether the log has come straight from a snapshot, whose checkpoints have no notes. */
  boolean followsSnapshot() {
    return followsSnapshot;
  }

  /** Returns what a restored table was before a change that the pipeline may not have kept. */
  Optional<List<Column>> beforeLastChange(TableId table, List<Column> today) {
    return lastChanges.before(table).map(then -> detailed(then, today));
  }

  /** Forgets the columns that the pipeline has had for a table. */
  void forget(TableId table) {
    remembered.remove(table);
    inSplit.remove(table);
    changed();
  }

  void changed() {
    notes = null;
  }

  /** Whether the pipeline may hold a declaration that stock, or our 0.3.0, made. */
  boolean beganWithStock() {
    return beganWithStock;
  }

  /** Returns a table as it was at the split's offset, which DDL further on may have changed. */
  Schema asStockHadIt(TableId table, Schema today) {
    List<Column> then = inSplit.remove(table);
    return then == null ? today : today.copy(detailed(then, today.getColumns()));
  }

  /** Returns the columns that the checkpoint has for a table, once. */
  Optional<List<Column>> take(TableId table, List<Column> today) {
    return Optional.ofNullable(remembered.remove(table)).map(then -> detailed(then, today));
  }

  /** Adds today's comments and defaults to names and types. */
  private static List<Column> detailed(List<Column> then, List<Column> today) {
    Map<String, Column> byName =
        today.stream().collect(Collectors.toMap(Column::getName, column -> column));
    return then.stream()
        .map(
            column ->
                ColumnCorrector.retyped(
                    byName.getOrDefault(column.getName(), column), column.getType()))
        .collect(Collectors.toList());
  }
}
