package io.schemacache.internal.reread;

import static java.util.Objects.requireNonNull;

import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.schemacache.internal.declared.DeclarationRules;
import io.schemacache.internal.reread.Messages.Arrival;
import io.schemacache.internal.reread.Messages.Orders;
import io.schemacache.internal.reread.Messages.Reading;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Stop;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which tables a restored job reads, and the enumerator's state in which it does. */
final class Decision {
  private static final Logger LOG = LoggerFactory.getLogger(Decision.class);

  final Orders orders = new Orders();

  /** Stock's. */
  Object state;

  RereadNotes notes;

  /** What the log's reader has, if the log has been assigned. */
  final Optional<Arrival> log;

  private final Rereadable source;
  private final Map<String, TableId> captured = new TreeMap<>();
  private final Map<String, String> pending = new TreeMap<>();

  Decision(
      NotedState restored,
      Map<Integer, Arrival> readers,
      List<TableId> today,
      Rereadable source,
      CacheOptions options)
      throws ReflectiveOperationException, SQLException {
    this.source = source;
    this.state = restored.stock;
    this.notes = restored.notes;
    today.forEach(table -> captured.put(table.toString(), table));
    orders.leader =
        readers.entrySet().stream()
            .filter(reader -> reader.getValue().hasLog)
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(0);
    this.log = readers.values().stream().filter(reader -> reader.hasLog).findFirst();
    Optional<SnapshotState> snapshot = SnapshotState.ofRestored(state);
    if (!snapshot.isPresent() && !log.isPresent()) {
      return; // The job has not begun.
    }

    Set<String> read = snapshot.isPresent() ? snapshot.get().tables() : Collections.emptySet();
    Set<String> known = new TreeSet<>(read);
    log.ifPresent(reader -> known.addAll(reader.keys.keySet()));
    RereadList asked = new RereadList(requireNonNull(options.rereadTables()));
    for (TableId table : asked.without(notes.served).among(today, source)) {
      start(table.toString(), Reading.AGAIN, true);
    }
    resume();
    boolean stockAdds =
        Boolean.parseBoolean(options.stockSetting(DeclarationRules.ADDED_TABLES_OPTION, ""));
    if (stockAdds && log.isPresent() && snapshot.isPresent() && !pending.isEmpty()) {
      // Stock adds no table during a re-read, and has dropped the changes of those that it was
      // adding.
      for (String table : captured.keySet()) {
        if (!read.contains(table)
            || (notes.pending.isEmpty()
                && snapshot.get().isAddingTables()
                && !log.get().finishedChunks.containsKey(table))) {
          start(table, read.contains(table) ? Reading.AGAIN : Reading.FIRST, false);
        }
      }
    }
    Set<String> gone = new TreeSet<>();
    if (snapshot.isPresent() && readsNewTables(source, options)) {
      for (String table : captured.keySet()) {
        if (!known.contains(table) || notes.gone.contains(table)) {
          start(table, known.contains(table) ? Reading.AGAIN : Reading.FIRST, false);
        }
      }
      known.stream().filter(table -> !captured.containsKey(table)).forEach(gone::add);
    }
    if (!orders.startedAnew.isEmpty()) {
      change(snapshot, today);
    }
    notes = new RereadNotes(asked.entries, pending, gone);
  }

  /** Whether there can be any table to read. */
  static boolean needsTables(RereadNotes notes, Rereadable source, CacheOptions options) {
    return !notes.pending.isEmpty()
        || readsNewTables(source, options)
        || !new RereadList(requireNonNull(options.rereadTables()))
            .without(notes.served)
            .entries
            .isEmpty();
  }

  /** Whether the job has begun with a snapshot, and the user has said nothing of later tables. */
  private static boolean readsNewTables(Rereadable source, CacheOptions options) {
    return source.beginsWithSnapshot()
        && options.stockSetting(DeclarationRules.ADDED_TABLES_OPTION, "").isEmpty()
        && !Boolean.parseBoolean(options.stockSetting(DeclarationRules.CREATED_TABLES_OPTION, ""));
  }

  /**
   * Goes on with the tables that the checkpoint was reading, unless they have been altered since.
   */
  private void resume() throws SQLException {
    for (Map.Entry<String, String> table : notes.pending.entrySet()) {
      TableId id = captured.get(table.getKey());
      if (id == null) {
        orders.startedAnew.add(table.getKey());
      } else if (!RereadNotes.shapeOf(source.describe(id)).equals(table.getValue())) {
        start(table.getKey(), Reading.AGAIN, true);
      } else if (pending.putIfAbsent(table.getKey(), table.getValue()) == null) {
        orders.tables.put(table.getKey(), Reading.GOING_ON);
      }
    }
  }

  private void start(String name, Reading reading, boolean required) throws SQLException {
    if (pending.containsKey(name)) {
      return;
    }
    Table table = source.describe(requireNonNull(captured.get(name)));
    if (!source.canSplit(table)) {
      if (required) {
        throw new Stop(
            "Table "
                + name
                + " has no primary key, so it cannot be read in chunks. Name a column in scan.incremental.snapshot.chunk.key-column, and restore the job again.");
      }
      orders.unread.add(name);
      return;
    }
    boolean rekeyed =
        log.map(reader -> reader.keys.get(name))
            .filter(key -> !inAnyCase(key).equals(inAnyCase(source.keyOf(table))))
            .isPresent();
    orders.tables.put(name, rekeyed ? Reading.WITH_NEW_KEY : reading);
    orders.startedAnew.add(name);
    pending.put(name, RereadNotes.shapeOf(table));
    LOG.info(
        "Schema Cache reads table {} {}. The log waits until that is done.",
        name,
        rekeyed
            ? "again, with its new key"
            : reading == Reading.FIRST ? "first, since it is new to the job" : "again");
  }

  private void change(Optional<SnapshotState> restored, List<TableId> today)
      throws ReflectiveOperationException, SQLException {
    if (!restored.isPresent()) {
      state = source.emptyState();
      SnapshotState.ofRestored(state).get().markRead(today);
    }
    SnapshotState snapshot = SnapshotState.ofRestored(state).get();
    snapshot.remove(orders.startedAnew);
    snapshot.add(
        orders.startedAnew.stream()
            .filter(pending::containsKey)
            .sorted()
            .map(captured::get)
            .collect(Collectors.toList()),
        log.isPresent());
    if (pending.isEmpty() && log.isPresent()) {
      snapshot.finishAdding();
    }
  }

  private static Set<String> inAnyCase(List<String> key) {
    return key.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
  }
}
