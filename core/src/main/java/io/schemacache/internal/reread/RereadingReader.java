package io.schemacache.internal.reread;

import static java.util.Objects.requireNonNull;

import io.debezium.relational.TableId;
import io.debezium.relational.history.TableChanges.TableChange;
import io.schemacache.internal.declared.DeclaredTables;
import io.schemacache.internal.declared.PipelineConnector;
import io.schemacache.internal.declared.TableNotes;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reread.Messages.Arrival;
import io.schemacache.internal.reread.Messages.Migrating;
import io.schemacache.internal.reread.Messages.Orders;
import io.schemacache.internal.reread.Messages.Page;
import io.schemacache.internal.reread.Messages.Reading;
import io.schemacache.internal.reread.Messages.Release;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * A reader's part in the work of {@link RereadingEnumerator}. For the task's thread.
 *
 * @param <S> the stock source's split
 */
public final class RereadingReader<S extends SourceSplit> {
  private final SourceReaderContext context;
  private final Rereadable source;
  private final SimpleVersionedSerializer<S> splits;
  private final TableNotes notes;

  /** The restored splits, until the orders have come. */
  private final List<S> restored = new ArrayList<>();

  private final List<Object> newChunks = new ArrayList<>();
  private final Map<TableId, TableChange> newTables = new HashMap<>();
  private @Nullable LogSplit<S> waitingLog;
  private @Nullable DeclaredTables declarations;
  private Consumer<S> onNewTables = split -> {};
  private boolean started;
  private boolean arrived;
  private boolean rereading;

  public RereadingReader(
      SourceReaderContext context,
      Rereadable source,
      SimpleVersionedSerializer<S> splits,
      TableNotes notes) {
    this.context = context;
    this.source = source;
    this.splits = splits;
    this.notes = notes;
  }

  public void declareIn(DeclaredTables tables, PipelineConnector pipeline) {
    declarations = tables;
    tables.beforeFillingOldRows(
        table -> context.sendSourceEventToCoordinator(new Migrating(TableNotes.nameOf(table))));
    onNewTables = split -> tables.notes().noteSplit(pipeline.tablesOf(split));
  }

  /** Flink gives a reader its restored splits before it starts it. */
  @SuppressWarnings("unchecked")
  public <T> SourceReader<T, S> around(SourceReader<T, S> stock) {
    return Forwarding.to(SourceReader.class, stock)
        .on(
            "addSplits",
            (arguments, call) -> {
              if (started) {
                stock.addSplits(withNewTables((List<S>) arguments[0]));
              } else {
                restored.addAll((List<S>) arguments[0]);
              }
              return null;
            })
        .on(
            "start",
            (arguments, call) -> {
              started = true;
              return restored.isEmpty() ? call.call() : null;
            })
        .on(
            "pollNext",
            (arguments, call) -> {
              // By now there is an output for the events that the orders may call for.
              if (!arrived) {
                arrived = true;
                context.sendSourceEventToCoordinator(arrival());
              }
              return call.call();
            })
        .on(
            "snapshotState",
            (arguments, call) -> {
              List<S> all = new ArrayList<>(stock.snapshotState((Long) arguments[0]));
              all.addAll(restored);
              if (waitingLog != null) {
                all.add(waitingLog.split);
              }
              return all;
            })
        .on(
            "handleSourceEvents",
            (arguments, call) -> {
              handle((SourceEvent) arguments[0], stock);
              return null;
            })
        .build();
  }

  private Arrival arrival() throws ReflectiveOperationException {
    Arrival arrival = new Arrival();
    for (S split : restored) {
      if (LogSplit.isOne(split)) {
        LogSplit<S> log = new LogSplit<>(split);
        arrival.hasLog = true;
        arrival.finishedChunks.putAll(LogSplit.countByTable(log.chunks));
        log.tables.forEach(
            (table, change) -> {
              if (change.getTable() != null) {
                arrival.keys.put(
                    table.toString(), new ArrayList<>(change.getTable().primaryKeyColumnNames()));
              }
            });
        notes.declaredTables().forEach(table -> arrival.keys.put(table, notes.keyOf(table).get()));
      } else {
        arrival.hasChunks = true;
      }
    }
    return arrival;
  }

  private void handle(SourceEvent event, SourceReader<?, S> stock) throws Exception {
    if (event instanceof Orders) {
      follow((Orders) event, stock);
    } else if (event instanceof Page) {
      LogSplit<S> page =
          new LogSplit<>(splits.deserialize(splits.getVersion(), ((Page) event).split));
      newChunks.addAll(page.chunks);
      newTables.putAll(page.tables);
    } else if (event instanceof Release) {
      rereading = false;
      if (waitingLog != null) {
        S log =
            waitingLog.replacing(LogSplit.countByTable(newChunks).keySet(), newChunks, newTables)
                .split;
        waitingLog = null;
        newChunks.clear();
        newTables.clear();
        stock.addSplits(Collections.singletonList(log));
      }
    } else if (!rereading
        || !event.getClass().getSimpleName().endsWith("SplitUpdateRequestEvent")) {
      // That request would have stock suspend the log as soon as it has it.
      stock.handleSourceEvents(event);
    }
  }

  private void follow(Orders orders, SourceReader<?, S> stock) throws Exception {
    boolean waited = !restored.isEmpty();
    rereading = !orders.tables.isEmpty();
    List<S> ready = new ArrayList<>();
    for (S split : restored) {
      if (!LogSplit.isOne(split)) {
        if (!orders.startedAnew.contains(LogSplit.tableOf(split))) {
          ready.add(split);
        }
      } else if (rereading) {
        waitingLog =
            new LogSplit<>(split)
                .replacing(orders.startedAnew, Collections.emptyList(), Collections.emptyMap());
      } else {
        ready.add(split);
      }
    }
    restored.clear();
    orders.replayed.forEach(
        table ->
            notes.markStale(
                table,
                "the job failed just after a column was added or renamed, and the rows that it gave again may have NULL there"));
    if (orders.leader == context.getIndexOfSubtask()) {
      for (Map.Entry<String, Reading> table : orders.tables.entrySet()) {
        readySink(table.getKey(), table.getValue(), Forwarding.targetOf(stock));
      }
      orders.unread.forEach(
          table ->
              notes.markStale(
                  table,
                  "it was not read when the job first captured it, since it has no key to cut it by"));
    }
    if (!ready.isEmpty()) {
      stock.addSplits(ready);
    }
    if (waited) {
      stock.start();
    }
  }

  private void readySink(String name, Reading reading, Object stock)
      throws ReflectiveOperationException, SQLException {
    DeclaredTables tables =
        requireNonNull(declarations, "A table can be read again only with the fix declared-types");
    TableId id = WayOn.idOf(name);
    CreateTableEvent today = source.declareToday(stock, id);
    TableChange last = waitingLog == null ? null : waitingLog.tables.get(id);
    if (reading == Reading.WITH_NEW_KEY) {
      tables.declareAnew(today.tableId(), today.getSchema());
    } else if (last == null || last.getTable() == null || notes.keyOf(name).isPresent()) {
      tables.declare(today.tableId(), today.getSchema());
    } else {
      tables.declare(
          today.tableId(),
          today.getSchema().copy(spelt(source.columnsOf(last.getTable()), today.getSchema())));
    }
    if (reading != Reading.GOING_ON) {
      tables.readAgain(
          today.tableId(), today.getSchema(), reading != Reading.FIRST, source.logPosition());
    }
  }

  /** Stock may declare a column in lower case. */
  private static List<Column> spelt(List<Column> columns, Schema today) {
    return columns.stream()
        .map(
            column ->
                column.copy(
                    today.getColumnNames().stream()
                        .filter(column.getName()::equalsIgnoreCase)
                        .findFirst()
                        .orElse(column.getName())))
        .collect(Collectors.toList());
  }

  private List<S> withNewTables(List<S> assigned) throws ReflectiveOperationException {
    List<S> completed = new ArrayList<>();
    for (S split : assigned) {
      if (LogSplit.isOne(split) && !newTables.isEmpty()) {
        S log = new LogSplit<>(split).withTables(newTables).split;
        onNewTables.accept(log);
        completed.add(log);
        newTables.clear();
      } else {
        completed.add(split);
      }
    }
    return completed;
  }
}
