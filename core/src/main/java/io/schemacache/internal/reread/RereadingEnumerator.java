package io.schemacache.internal.reread;

import static java.util.Objects.requireNonNull;

import io.debezium.relational.TableId;
import io.debezium.relational.history.TableChanges.TableChange;
import io.schemacache.internal.declared.SchemaRegistryAccess;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reread.Messages.Arrival;
import io.schemacache.internal.reread.Messages.Migrating;
import io.schemacache.internal.reread.Messages.Orders;
import io.schemacache.internal.reread.Messages.Page;
import io.schemacache.internal.reread.Messages.Reading;
import io.schemacache.internal.reread.Messages.Release;
import io.schemacache.internal.runtime.CacheOptions;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's enumerator, which can take tables out of stock's restored state and put them back as
 * new ones.
 *
 * <p>It hears from every reader before it decides, and only then starts stock's enumerator. The log
 * then waits while the tables are read. Stock would read on and go back afterwards, and so give the
 * other tables' DDL twice. A checkpoint from meanwhile is one of a stock job that is adding tables.
 *
 * @param <S> the stock source's split
 */
public final class RereadingEnumerator<S extends SourceSplit>
    implements SplitEnumerator<S, Object> {
  private static final long NONE = Long.MAX_VALUE;

  /** Makes stock's enumerator, from a state unless that is null. */
  public interface Maker<S extends SourceSplit> {
    SplitEnumerator<S, ?> make(SplitEnumeratorContext<S> context, @Nullable Object state)
        throws Exception;
  }

  private final SplitEnumeratorContext<S> context;
  private final Maker<S> maker;
  private final Rereadable source;
  private final SimpleVersionedSerializer<S> splits;
  private final CacheOptions options;
  private final @Nullable NotedState restored;
  private final Map<Integer, Arrival> readers = new TreeMap<>();

  /** The subtasks whose requests for a split stock has not heard. */
  private final Set<Integer> asking = new TreeSet<>();

  private final RecentMigrations migrations = new RecentMigrations();

  private List<TableId> captured = Collections.emptyList();
  private @Nullable SplitEnumerator<S, ?> stock;
  private @Nullable Decision decision;
  private RereadNotes notes;

  /**
   * The others' rows could overtake the events with which the leader readies the sink, until a
   * checkpoint has passed.
   */
  private boolean leaderAlone;

  private boolean othersRead;

  /** Whether the last completed checkpoint may lack the start or the end of a reading. */
  private boolean unsettled;

  /** The first checkpoint since the decision, and the first since the tables were read. */
  private long afterDecision = NONE;

  private long afterRelease = NONE;

  /** Takes null for a job that starts without a checkpoint. */
  public RereadingEnumerator(
      SplitEnumeratorContext<S> context,
      @Nullable Object state,
      Maker<S> maker,
      Rereadable source,
      SimpleVersionedSerializer<S> splits,
      CacheOptions options)
      throws Exception {
    this.context = context;
    this.maker = maker;
    this.source = source;
    this.splits = splits;
    this.options = options;
    this.restored = state == null ? null : NotedState.of(state);
    this.notes =
        restored != null
            ? restored.notes
            : new RereadNotes(
                new RereadList(requireNonNull(options.rereadTables())).entries,
                Collections.emptyMap(),
                Collections.emptySet());
    this.stock = state == null ? maker.make(watchedContext(), null) : null;
  }

  @Override
  public void start() {
    // A restored enumerator is made before Flink has told it of the job.
    SchemaRegistryAccess.addNoColumnTwice(context, options);
    if (stock != null) {
      stock.start();
    } else if (Decision.needsTables(notes, source, options)) {
      run(() -> captured = source.captured());
    }
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {
    asking.add(subtask);
    passRequests();
  }

  /**
   * After a task's failure, Flink takes the readers back to a checkpoint and leaves the enumerator
   * as it is.
   */
  @Override
  public void addSplitsBack(List<S> back, int subtask) {
    if (unsettled) {
      throw new FlinkRuntimeException(
          "A task has failed while Schema Cache was reading a table again, so the whole job goes back to its last checkpoint.");
    }
    migrations.failed(subtask);
    readers.remove(subtask);
    asking.remove(subtask);
    if (stock != null) {
      stock.addSplitsBack(back, subtask);
    }
  }

  @Override
  public void addReader(int subtask) {
    if (stock != null) {
      stock.addReader(subtask);
    }
  }

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    if (event instanceof Migrating) {
      migrations.add(subtask, ((Migrating) event).table);
    } else if (!(event instanceof Arrival)) {
      requireNonNull(stock).handleSourceEvent(subtask, event);
    } else if (stock != null) {
      Orders orders = new Orders();
      orders.replayed.addAll(migrations.replayedBy(subtask));
      context.sendEventToSourceReader(subtask, orders);
    } else {
      readers.put(subtask, (Arrival) event);
      if (readers.size() == context.currentParallelism()) {
        run(this::decide);
      }
    }
    run(this::releaseIfRead);
  }

  @Override
  public Object snapshotState(long checkpoint) throws Exception {
    if (stock == null) {
      return NotedState.forFlink(requireNonNull(restored).stock, notes);
    }
    migrations.checkpointStarted(checkpoint);
    afterDecision = Math.min(afterDecision, checkpoint);
    afterRelease = notes.pending.isEmpty() ? Math.min(afterRelease, checkpoint) : NONE;
    return NotedState.forFlink(stock.snapshotState(checkpoint), notes);
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    if (stock == null) {
      return;
    }
    stock.notifyCheckpointComplete(checkpoint);
    migrations.checkpointCompleted(checkpoint);
    unsettled &= checkpoint < afterRelease;
    if (leaderAlone && checkpoint >= afterDecision) {
      leaderAlone = false;
      othersRead |= context.currentParallelism() > 1 && !progress().hasReadAll();
      passRequests();
    }
    releaseIfRead();
  }

  @Override
  public void close() throws IOException {
    if (stock != null) {
      stock.close();
    }
  }

  private void decide() throws Exception {
    Decision made = new Decision(requireNonNull(restored), readers, captured, source, options);
    Set<String> rekeyed =
        made.orders.tables.keySet().stream()
            .filter(table -> made.orders.tables.get(table) == Reading.WITH_NEW_KEY)
            .collect(Collectors.toSet());
    if (!rekeyed.isEmpty()) {
      SchemaRegistryAccess.forget(context, rekeyed);
    }
    decision = made;
    notes = made.notes;
    leaderAlone = !notes.pending.isEmpty();
    unsettled = leaderAlone || !made.orders.startedAnew.isEmpty();
    othersRead =
        readers.entrySet().stream()
            .anyMatch(
                reader -> reader.getKey() != made.orders.leader && reader.getValue().hasChunks);
    readers.keySet().forEach(subtask -> context.sendEventToSourceReader(subtask, made.orders));
    SplitEnumerator<S, ?> started = maker.make(watchedContext(), made.state);
    stock = started;
    started.start();
    readers.keySet().forEach(started::addReader);
    passRequests();
  }

  private void passRequests() {
    for (Integer subtask : new ArrayList<>(asking)) {
      if (stock != null && (!leaderAlone || subtask == requireNonNull(decision).orders.leader)) {
        asking.remove(subtask);
        stock.handleSplitRequest(subtask, null);
      }
    }
  }

  private void releaseIfRead() throws Exception {
    if (decision == null || notes.pending.isEmpty()) {
      return;
    }
    SnapshotState snapshot = progress();
    if (!decision.log.isPresent()) {
      // The first snapshot simply goes on.
      notes = leaderAlone ? notes : notes.finished();
    } else if (snapshot.hasReadAll() && (!othersRead || snapshot.hasDeliveredAll())) {
      requireUnaltered();
      Map<String, Long> held = decision.log.get().finishedChunks;
      List<?> chunks = snapshot.finishedChunks();
      Map<String, Long> counts = LogSplit.countByTable(chunks);
      // The reader may not have fetched all of the first snapshot's chunks either.
      chunks.removeIf(
          chunk ->
              !notes.pending.containsKey(LogSplit.tableOf(chunk))
                  && Objects.equals(
                      counts.get(LogSplit.tableOf(chunk)), held.get(LogSplit.tableOf(chunk))));
      Map<TableId, TableChange> tables = new HashMap<>(snapshot.schemas());
      tables.keySet().removeIf(table -> !notes.pending.containsKey(table.toString()));
      send(decision.orders.leader, chunks, tables);
      snapshot.finishAdding();
      notes = notes.finished();
      leaderAlone = false;
      readers.keySet().forEach(subtask -> context.sendEventToSourceReader(subtask, new Release()));
      passRequests();
    }
  }

  /**
   * The log's reader passes over a table's DDL up to its chunks, so they must all have the table as
   * it is now.
   */
  private void requireUnaltered() throws SQLException {
    for (TableId table : captured) {
      String shape = notes.pending.get(table.toString());
      if (shape != null && !shape.equals(RereadNotes.shapeOf(source.describe(table)))) {
        throw new FlinkRuntimeException(
            "Table "
                + table
                + " was altered while Schema Cache was reading it. The job reads it anew when it is restored from its last checkpoint.");
      }
    }
  }

  /**
   * Returns the context for stock, in which the log's split comes after the tables that it is to
   * start with.
   */
  @SuppressWarnings("unchecked")
  private SplitEnumeratorContext<S> watchedContext() {
    return Forwarding.to(SplitEnumeratorContext.class, context)
        .on(
            "assignSplit",
            (arguments, call) -> {
              if (LogSplit.isOne((SourceSplit) arguments[0])) {
                notes = notes.finished();
                Optional<SnapshotState> snapshot = SnapshotState.ofRunning(requireNonNull(stock));
                if (snapshot.isPresent() && source.startsLogWithChunksTables()) {
                  send((Integer) arguments[1], Collections.emptyList(), snapshot.get().schemas());
                }
              }
              return call.call();
            })
        .build();
  }

  @SuppressWarnings("unchecked")
  private void send(int subtask, List<?> chunks, Map<TableId, TableChange> tables)
      throws ReflectiveOperationException, IOException {
    for (S page : new LogSplit<>((S) source.emptyLogSplit()).pagesOf(chunks, tables)) {
      context.sendEventToSourceReader(subtask, new Page(splits.serialize(page)));
    }
  }

  private SnapshotState progress() throws ReflectiveOperationException {
    return SnapshotState.ofRunning(requireNonNull(stock)).get();
  }

  private static void run(ThrowingRunnable<Exception> step) {
    ThrowingRunnable.unchecked(step).run();
  }
}
