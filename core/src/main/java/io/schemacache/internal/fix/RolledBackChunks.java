package io.schemacache.internal.fix;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * Has the enumerator wait for the chunks that a task's failure has made unfinished again.
 *
 * <p>After such a failure, Flink takes the readers back to a checkpoint and leaves the enumerator
 * as it is. Stock's then starts the log from a chunk's first reading, while a reader takes the
 * second, so the changes in between come twice. If it has added a table since that checkpoint, the
 * log's reader never hears of the table again. Every release has the fault, and upstream has no
 * fix.
 */
public final class RolledBackChunks {

  private final Object enumerator;
  private final Object allSplits;
  private final Object chunks;
  private final Map<?, ?> watermarks;
  private final Field status;
  private final Field checkpointToFinish;
  private final Field pagesOfChunks;
  private final Method isWaiting;
  private final Method hasAssignedAll;

  /** The status in each checkpoint that may yet complete, and in the last one that has. */
  private final NavigableMap<Long, String> pending = new TreeMap<>();

  private @Nullable String checkpointed;

  private RolledBackChunks(Object enumerator, Object chunks) throws ReflectiveOperationException {
    this.enumerator = enumerator;
    this.allSplits = Assigners.ofAllSplits(enumerator);
    this.chunks = chunks;
    this.watermarks = Fields.read(chunks, "splitFinishedOffsets", Map.class);
    this.status = Fields.topmost(chunks.getClass(), "assignerStatus");
    this.checkpointToFinish = Fields.topmost(chunks.getClass(), "checkpointIdToFinish");
    this.pagesOfChunks =
        Fields.topmost(
            enumerator.getClass(),
            allSplits.getClass().getSimpleName().startsWith("MySql")
                ? "binlogSplitMeta"
                : "finishedSnapshotSplitMeta");
    this.isWaiting = chunks.getClass().getMethod("waitingForFinishedSplits");
    this.hasAssignedAll = allSplits.getClass().getMethod("noMoreSplits");
  }

  /** Returns a reader that names its restored splits, before stock's asks for another. */
  @SuppressWarnings("unchecked")
  public static <T, S extends SourceSplit> SourceReader<T, S> around(
      SourceReader<T, S> stock, SourceReaderContext context) {
    AtomicBoolean started = new AtomicBoolean();
    return Forwarding.to(SourceReader.class, stock)
        .on(
            "start",
            (arguments, call) -> {
              started.set(true);
              return call.call();
            })
        .on(
            "addSplits",
            (arguments, call) -> {
              if (!started.get()) {
                context.sendSourceEventToCoordinator(new Restored((List<S>) arguments[0]));
              }
              return call.call();
            })
        .build();
  }

  /** Returns an enumerator with the fix, or the same one unless the log follows a snapshot. */
  @SuppressWarnings("unchecked")
  public static <S extends SourceSplit, C> SplitEnumerator<S, C> around(SplitEnumerator<S, C> stock)
      throws ReflectiveOperationException {
    Optional<Object> chunks = Assigners.ofChunksBeforeLog(stock);
    if (!chunks.isPresent()) {
      return stock;
    }
    RolledBackChunks fix = new RolledBackChunks(Forwarding.targetOf(stock), chunks.get());
    return Forwarding.to(SplitEnumerator.class, stock)
        .on("start", (arguments, call) -> fix.start(call))
        .on("snapshotState", (arguments, call) -> fix.checkpoint((Long) arguments[0], call))
        .on(
            "notifyCheckpointComplete",
            (arguments, call) -> fix.complete((Long) arguments[0], call))
        .on("addSplitsBack", (arguments, call) -> fix.takeBack(call))
        .on(
            "handleSourceEvent",
            (arguments, call) ->
                arguments[1] instanceof Restored
                    ? fix.forget((Restored) arguments[1])
                    : call.call())
        .build();
  }

  private @Nullable Object start(Callable<@Nullable Object> start) throws Exception {
    start.call();
    checkpointed = status();
    return null;
  }

  private @Nullable Object checkpoint(long id, Callable<@Nullable Object> state) throws Exception {
    pending.put(id, status());
    return state.call();
  }

  private @Nullable Object complete(long id, Callable<@Nullable Object> notice) throws Exception {
    checkpointed = pending.getOrDefault(id, checkpointed);
    pending.headMap(id, true).clear();
    return notice.call();
  }

  /** Flink calls this for every task that has failed, even if it has no split to give back. */
  private @Nullable Object takeBack(Callable<@Nullable Object> addSplitsBack) throws Exception {
    if (status().matches("NEWLY_ADDED_.*FINISHED") && !status().equals(checkpointed)) {
      throw new FlinkRuntimeException(
          "A task has failed before a checkpoint had the newly added tables, so Schema Cache takes the whole job back to its last checkpoint.");
    }
    addSplitsBack.call();
    waitAgain();
    return null;
  }

  /** The reader reports a chunk that it had finished again, at once. */
  private @Nullable Object forget(Restored splits) throws ReflectiveOperationException {
    // Stock's own checkpoint can have the log beside an unfinished chunk. That cannot be undone.
    if (!status().endsWith("FINISHED") || !(Boolean) hasAssignedAll.invoke(allSplits)) {
      for (String id : splits.ids) {
        watermarks.remove(id);
      }
      waitAgain();
    }
    return null;
  }

  private void waitAgain() throws ReflectiveOperationException {
    if (!(Boolean) isWaiting.invoke(chunks)) {
      return;
    }
    checkpointToFinish.set(chunks, null);
    pagesOfChunks.set(enumerator, null);
    if (status().equals("INITIAL_ASSIGNING_FINISHED")) {
      status.set(chunks, status.getType().getField("INITIAL_ASSIGNING").get(null));
    }
  }

  private String status() throws IllegalAccessException {
    return ((Enum<?>) status.get(chunks)).name();
  }

  /** The splits that a reader has been restored with. Stock's enumerator ignores it. */
  private static final class Restored implements SourceEvent {
    private static final long serialVersionUID = 1L;

    final String[] ids;

    Restored(List<? extends SourceSplit> splits) {
      this.ids = splits.stream().map(SourceSplit::splitId).toArray(String[]::new);
    }
  }
}
