package io.schemacache.internal.reread;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The tables in which a schema change has given the old rows a value, and which no completed
 * checkpoint has yet. After a task's failure, the source gives rows from before that change again.
 * The pipeline and the sink are not taken back, so those rows overwrite the value with NULL.
 */
final class RecentMigrations {
  private static final long NEVER = Long.MAX_VALUE;

  /** For each subtask and table, the last checkpoint that may lack the change. */
  private final Map<Integer, Map<String, Long>> bySubtask = new HashMap<>();

  private long lastCheckpoint = -1;

  void add(int subtask, String table) {
    tablesOf(subtask).put(table, lastCheckpoint);
  }

  void checkpointStarted(long checkpoint) {
    lastCheckpoint = checkpoint;
  }

  void checkpointCompleted(long checkpoint) {
    bySubtask.values().forEach(tables -> tables.values().removeIf(last -> last < checkpoint));
  }

  /** Keeps a subtask's tables until its next reader has heard of them. */
  void failed(int subtask) {
    tablesOf(subtask).replaceAll((table, last) -> NEVER);
  }

  /** Returns the tables that a new reader must list as stale, which the next checkpoint keeps. */
  Set<String> replayedBy(int subtask) {
    tablesOf(subtask).replaceAll((table, last) -> lastCheckpoint);
    return new TreeSet<>(tablesOf(subtask).keySet());
  }

  private Map<String, Long> tablesOf(int subtask) {
    return bySubtask.computeIfAbsent(subtask, key -> new HashMap<>());
  }
}
