package io.schemacache.internal.declared;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.types.StringValue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a pipeline knows of each table beyond its columns, as named texts that go through its
 * checkpoints. A table is named as Debezium names it. The log's thread and the task's both use it.
 */
public final class TableNotes {
  /** The adapter's record of the table, if its rows come with {@link Description}s. */
  public static final String SHAPE = "shape";

  /** Marks a table that has been read again, with the adapter's note of where the log was then. */
  public static final String REREAD = "reread";

  private static final String KEY = "key";
  private static final String STALE = "stale";
  private static final int LONGEST_REASONS = 1_000;

  //   This is a stored format: | notes: 4 | for each: table | name | text |
  private static final NoteFormat FORMAT = new NoteFormat("schema-cache.tables.");
  private static final Logger LOG = LoggerFactory.getLogger(TableNotes.class);

  private final Map<String, Map<String, String>> byTable = new TreeMap<>();
  private @Nullable Map<String, String> written;

  public static String nameOf(TableId table) {
    return table.getSchemaName() + "." + table.getTableName();
  }

  public synchronized @Nullable String get(String table, String name) {
    return byTable.getOrDefault(table, Collections.emptyMap()).get(name);
  }

  /** Takes null to remove a note. */
  public synchronized void put(String table, String name, @Nullable String text) {
    if (!Objects.equals(get(table, name), text)) {
      byTable.computeIfAbsent(table, key -> new TreeMap<>()).compute(name, (key, old) -> text);
      written = null;
    }
  }

  /** Returns one note of each table that has it. */
  public synchronized Map<String, String> all(String name) {
    Map<String, String> found = new TreeMap<>();
    byTable.forEach((table, notes) -> found.compute(table, (key, none) -> notes.get(name)));
    return found;
  }

  /** Removes a table's notes whose names start so. */
  synchronized void clear(String table, String prefix) {
    if (byTable.containsKey(table)
        && byTable.get(table).keySet().removeIf(name -> name.startsWith(prefix))) {
      written = null;
    }
  }

  /** Returns today's names of the columns by which the pipeline keeps a table's rows. */
  public Optional<List<String>> keyOf(String table) {
    return Optional.ofNullable(get(table, KEY))
        .map(
            text -> text.isEmpty() ? Collections.emptyList() : Arrays.asList(text.split("\0", -1)));
  }

  public Set<String> declaredTables() {
    return all(KEY).keySet();
  }

  void setKey(String table, List<String> key) {
    put(table, KEY, String.join("\0", key));
  }

  /**
   * Notes that a table's old rows may differ from the sink's. Takes a clause with no row values.
   */
  public synchronized void markStale(String table, String reason) {
    String known = Objects.toString(get(table, STALE), "");
    if (!known.contains(reason) && known.length() < LONGEST_REASONS) {
      put(table, STALE, known.isEmpty() ? reason : known + "; " + reason);
      LOG.warn(
          "The sink's old rows of table {} may be stale: {}. Schema Cache's option schema-cache.reread-tables reads them again.",
          table,
          reason);
    }
  }

  /** Forgets what only a table's earlier rows had to do with. */
  void readAgain(String table, String position) {
    put(table, STALE, null);
    put(table, SHAPE, null);
    put(table, REREAD, position);
  }

  public void register(MetricGroup group) {
    group.gauge(
        "staleTables",
        (Gauge<String>)
            () ->
                all(STALE).entrySet().stream()
                    .map(table -> table.getKey() + ": " + table.getValue())
                    .collect(Collectors.joining(" | ")));
    group.gauge("numStaleTables", (Gauge<Integer>) () -> all(STALE).size());
  }

  synchronized Map<String, String> write() throws IOException {
    if (written == null) {
      written =
          FORMAT.write(
              out -> {
                out.writeInt(byTable.values().stream().mapToInt(Map::size).sum());
                for (Map.Entry<String, Map<String, String>> table : byTable.entrySet()) {
                  for (Map.Entry<String, String> note : table.getValue().entrySet()) {
                    StringValue.writeString(table.getKey(), out);
                    StringValue.writeString(note.getKey(), out);
                    StringValue.writeString(note.getValue(), out);
                  }
                }
              });
    }
    return written;
  }

  /** Moves an offset's notes here. */
  void take(Map<String, String> offset) throws IOException {
    FORMAT.take(
        offset,
        in -> {
          for (int left = in.readInt(); left > 0; left--) {
            put(StringValue.readString(in), StringValue.readString(in), StringValue.readString(in));
          }
          return this;
        });
  }
}
