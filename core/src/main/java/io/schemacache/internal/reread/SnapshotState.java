package io.schemacache.internal.reread;

import io.debezium.relational.TableId;
import io.debezium.relational.history.TableChanges.TableChange;
import io.schemacache.internal.fix.Assigners;
import io.schemacache.internal.reflect.Fields;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The one way into the snapshot's progress, in either connector's restored state or in its running
 * assigner. All of these have fields of the same names.
 */
public final class SnapshotState {
  private final Object owner;

  private SnapshotState(Object owner) {
    this.owner = owner;
  }

  /** Returns nothing for the state of a job that has had no snapshot. */
  static Optional<SnapshotState> ofRestored(Object state) throws ReflectiveOperationException {
    return state.getClass().getSimpleName().startsWith("Hybrid")
        ? Optional.of(new SnapshotState(Fields.read(state, "snapshotPendingSplits", Object.class)))
        : Optional.empty();
  }

  static Optional<SnapshotState> ofRunning(Object enumerator) throws ReflectiveOperationException {
    return Assigners.ofChunksBeforeLog(enumerator).map(SnapshotState::new);
  }

  /**
   * Returns a connector's state of a snapshot with no table. Each release has another constructor.
   */
  public static <T> T empty(Class<T> type, Object noSplitting, Enum<?> finished, boolean caseFlag)
      throws ReflectiveOperationException {
    Constructor<?> constructor = type.getConstructors()[0];
    T state =
        type.cast(
            constructor.newInstance(
                Stream.of(constructor.getParameterTypes())
                    .map(
                        parameter ->
                            parameter == List.class
                                ? new ArrayList<>()
                                : Map.class.isAssignableFrom(parameter)
                                    ? new LinkedHashMap<>()
                                    : parameter == boolean.class
                                        ? (Object) true
                                        : parameter.isEnum() ? finished : noSplitting)
                    .toArray()));
    Fields.write(state, "isTableIdCaseSensitive", caseFlag);
    return state;
  }

  /** Returns the tables that the snapshot has read, or is to read. */
  Set<String> tables() throws ReflectiveOperationException {
    Set<String> tables = new HashSet<>();
    this.<TableId>list("alreadyProcessedTables").forEach(table -> tables.add(table.toString()));
    this.<TableId>list("remainingTables").forEach(table -> tables.add(table.toString()));
    list("remainingSplits").forEach(chunk -> tables.add(LogSplit.tableOf(chunk)));
    return tables;
  }

  void markRead(List<TableId> tables) throws ReflectiveOperationException {
    list("alreadyProcessedTables").addAll(tables);
  }

  /** Forgets all of some tables. */
  void remove(Set<String> tables) throws ReflectiveOperationException {
    list("alreadyProcessedTables").removeIf(table -> tables.contains(table.toString()));
    list("remainingTables").removeIf(table -> tables.contains(table.toString()));
    list("remainingSplits").removeIf(chunk -> tables.contains(LogSplit.tableOf(chunk)));
    map("assignedSplits").values().removeIf(chunk -> tables.contains(LogSplit.tableOf(chunk)));
    map("splitFinishedOffsets").keySet().retainAll(assignedChunks());
    schemas().keySet().removeIf(table -> tables.contains(table.toString()));
    Object splitter = Fields.read(owner, "chunkSplitterState", Object.class);
    if (tables.contains(
        String.valueOf(
            Fields.topmost(splitter.getClass(), "currentSplittingTableId").get(splitter)))) {
      Fields.write(
          owner,
          "chunkSplitterState",
          splitter.getClass().getField("NO_SPLITTING_TABLE_STATE").get(null));
    }
  }

  /** Has the snapshot read some more tables. */
  void add(Collection<TableId> tables, boolean logIsAssigned) throws ReflectiveOperationException {
    list("remainingTables").addAll(tables);
    setStatus(logIsAssigned ? "NEWLY_ADDED_ASSIGNING" : "INITIAL_ASSIGNING");
  }

  /** Whether stock's own option is adding tables, whose changes its reader drops meanwhile. */
  boolean isAddingTables() throws ReflectiveOperationException {
    return status().name().matches("NEWLY_ADDED_ASSIGNING(_SNAPSHOT_FINISHED)?");
  }

  Set<String> assignedChunks() throws ReflectiveOperationException {
    return this.<String, Object>map("assignedSplits").keySet();
  }

  Map<TableId, TableChange> schemas() throws ReflectiveOperationException {
    return map("tableSchemas");
  }

  boolean hasReadAll() throws ReflectiveOperationException {
    return !(Boolean) owner.getClass().getMethod("waitingForFinishedSplits").invoke(owner);
  }

  /** Whether the sink is sure to have the rows of every reader's chunks, too. */
  boolean hasDeliveredAll() throws ReflectiveOperationException {
    return status().name().endsWith("FINISHED");
  }

  List<?> finishedChunks() throws ReflectiveOperationException {
    return (List<?>) owner.getClass().getMethod("getFinishedSplitInfos").invoke(owner);
  }

  void finishAdding() throws ReflectiveOperationException {
    setStatus("NEWLY_ADDED_ASSIGNING_FINISHED");
  }

  private Enum<?> status() throws ReflectiveOperationException {
    return Fields.read(owner, "assignerStatus", Enum.class);
  }

  private void setStatus(String name) throws ReflectiveOperationException {
    Fields.write(owner, "assignerStatus", status().getDeclaringClass().getField(name).get(null));
  }

  @SuppressWarnings("unchecked")
  private <T> List<T> list(String field) throws ReflectiveOperationException {
    return Fields.read(owner, field, List.class);
  }

  @SuppressWarnings("unchecked")
  private <K, V> Map<K, V> map(String field) throws ReflectiveOperationException {
    return Fields.read(owner, field, Map.class);
  }
}
