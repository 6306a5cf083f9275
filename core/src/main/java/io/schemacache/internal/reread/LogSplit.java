package io.schemacache.internal.reread;

import io.debezium.relational.TableId;
import io.debezium.relational.history.TableChanges.TableChange;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Fields;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * The one way into either connector's split of the log, whose fields have the same names.
 * Immutable.
 */
final class LogSplit<S extends SourceSplit> {
  private static final int PER_PAGE = 100;

  final S split;
  final List<?> chunks;
  final Map<TableId, TableChange> tables;

  @SuppressWarnings("unchecked")
  LogSplit(S split) throws ReflectiveOperationException {
    this.split = split;
    this.chunks = Fields.read(split, "finishedSnapshotSplitInfos", List.class);
    this.tables = Fields.read(split, "tableSchemas", Map.class);
  }

  static boolean isOne(SourceSplit split) {
    return split.splitId().matches("(binlog|stream)-split");
  }

  /** Returns the table of a chunk, finished or not. */
  static String tableOf(Object chunk) {
    try {
      return Fields.read(chunk, "tableId", TableId.class).toString();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  static Map<String, Long> countByTable(Collection<?> chunks) {
    return chunks.stream().collect(Collectors.groupingBy(LogSplit::tableOf, Collectors.counting()));
  }

  /**
   * Returns a split that is ready to be read, and has these chunks and tables in place of its own
   * of those tables.
   */
  LogSplit<S> replacing(
      Set<String> chunksOf, List<?> newChunks, Map<TableId, TableChange> newTables)
      throws ReflectiveOperationException {
    List<Object> all = new ArrayList<>(chunks);
    all.removeIf(chunk -> chunksOf.contains(tableOf(chunk)));
    all.addAll(newChunks);
    S copy = withTables(newTables).split;
    Fields.write(copy, "finishedSnapshotSplitInfos", all);
    Fields.write(copy, "totalFinishedSplitSize", all.size());
    Fields.write(copy, "isSuspended", false);
    return new LogSplit<>(copy);
  }

  @SuppressWarnings("unchecked")
  LogSplit<S> withTables(Map<TableId, TableChange> newTables) throws ReflectiveOperationException {
    Map<TableId, TableChange> all = new HashMap<>(newTables);
    tables.forEach(all::putIfAbsent);
    S copy = (S) Copies.shallow(split, split.getClass());
    Fields.write(copy, "tableSchemas", all);
    Fields.write(copy, "serializedFormCache", null);
    return new LogSplit<>(copy);
  }

  /**
   * Shares some chunks and tables among copies of this empty split, each small enough for one of
   * Flink's messages.
   */
  List<S> pagesOf(List<?> allChunks, Map<TableId, TableChange> allTables)
      throws ReflectiveOperationException {
    List<TableId> ids = new ArrayList<>(allTables.keySet());
    List<S> pages = new ArrayList<>();
    for (int at = 0; at < allChunks.size(); at += PER_PAGE) {
      pages.add(
          replacing(
                  Collections.emptySet(),
                  allChunks.subList(at, Math.min(at + PER_PAGE, allChunks.size())),
                  Collections.emptyMap())
              .split);
    }
    // A table can have 1,600 columns.
    for (int at = 0; at < ids.size(); at += PER_PAGE / 10) {
      pages.add(
          withTables(
                  ids.subList(at, Math.min(at + PER_PAGE / 10, ids.size())).stream()
                      .collect(Collectors.toMap(id -> id, allTables::get)))
              .split);
    }
    return pages;
  }
}
