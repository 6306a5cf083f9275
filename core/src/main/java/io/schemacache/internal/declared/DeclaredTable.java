package io.schemacache.internal.declared;

import io.schemacache.internal.runtime.Stop;
import java.util.Collections;
import java.util.List;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.jspecify.annotations.Nullable;

/** One table of {@link DeclaredTables}, for the code that finds out how it has changed. */
public final class DeclaredTable {
  public final TableId id;
  public final DeclarationRules rules;
  private final DeclaredTables all;
  private final TableNotes notes;

  DeclaredTable(TableId id, DeclaredTables all, DeclarationRules rules) {
    this.id = id;
    this.all = all;
    this.rules = rules;
    this.notes = all.notes().tables;
  }

  public List<Column> columns() {
    return all.columnsOf(id);
  }

  /** Returns the columns that are to be declared, with their true types. */
  public List<Column> correct(List<Column> stocks) {
    return all.correct(id, stocks);
  }

  /** Has an event go out before the next row. */
  public void announce(SchemaChangeEvent event) {
    all.announce(event);
  }

  public void truncate() {
    all.truncated(id);
  }

  public List<String> key() {
    return notes.keyOf(TableNotes.nameOf(id)).orElse(Collections.emptyList());
  }

  /** Returns the stop for a table whose rows now have another key, or none. */
  public Stop keyChanged(List<String> now) {
    String cause =
        String.format(
            "The key of table %s was %s, and is now %s, so its rows would overwrite each other. Flink CDC has no event for that.",
            id, key(), now.isEmpty() ? "gone" : now);
    return SchemaRegistryAccess.IS_OPEN
        ? Stop.of(
            id,
            cause
                + " Drop the sink's table, which the job will make anew, and "
                + Stop.READ_AGAIN
                + ".")
        : new Stop(
            cause
                + " Drop the sink's table, and start the job anew, with a snapshot and no savepoint. From Flink 1.19, the one table can be read again.");
  }

  /** Returns the stop for rows that are older than the declaration, or of two shapes at once. */
  public Stop changedInSnapshot() {
    return Stop.of(
        id,
        "Table "
            + id
            + " was altered while it was being read, or before the job had started, so its rows do not have its declared columns. To go on, "
            + Stop.READ_AGAIN
            + ".");
  }

  public void markStale(String reason) {
    notes.markStale(TableNotes.nameOf(id), reason);
  }

  public @Nullable String shape() {
    return notes.get(TableNotes.nameOf(id), TableNotes.SHAPE);
  }

  public void setShape(@Nullable String shape) {
    notes.put(TableNotes.nameOf(id), TableNotes.SHAPE, shape);
  }

  void name(String column, String explanation) {
    all.name(id, column, explanation);
  }
}
