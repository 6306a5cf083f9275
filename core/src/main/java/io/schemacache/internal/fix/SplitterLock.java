package io.schemacache.internal.fix;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an enumerator's checkpoint clear of the thread that splits tables into chunks.
 *
 * <p>Stock reads and serializes the lists that this thread is changing, so a checkpoint can lack a
 * chunk or a table, whose rows a restore loses. Every release up to 3.6 has the fault. FLINK-38061
 * copies MySQL's lists after 3.6, but still takes no lock.
 *
 * @param <C> the enumerator's state
 */
public final class SplitterLock<C> {

  private final Object lock;
  private final List<?> tablesToSplit;
  private final SimpleVersionedSerializer<C> serializer;

  private SplitterLock(Object assigner, SimpleVersionedSerializer<C> serializer)
      throws ReflectiveOperationException {
    this.lock = Fields.read(assigner, "lock", Object.class);
    this.tablesToSplit = Fields.read(assigner, "remainingTables", List.class);
    this.serializer = serializer;
  }

  /** Returns an enumerator with the fix, or the same one if it splits no table. */
  @SuppressWarnings("unchecked")
  public static <S extends SourceSplit, C> SplitEnumerator<S, C> around(
      SplitEnumerator<S, C> stock, SimpleVersionedSerializer<C> serializer)
      throws ReflectiveOperationException {
    Object assigner = Assigners.ofAllSplits(stock);
    if (assigner.getClass().getSimpleName().matches(".*(Binlog|Stream)SplitAssigner")) {
      return stock;
    }
    SplitterLock<C> fix =
        new SplitterLock<>(Assigners.ofChunksBeforeLog(stock).orElse(assigner), serializer);
    return Forwarding.to(SplitEnumerator.class, stock)
        .on("start", (arguments, call) -> fix.start(call))
        .on("snapshotState", (arguments, call) -> fix.copyOf(() -> (C) requireNonNull(call.call())))
        .build();
  }

  /** Stock starts the thread before it has made the metrics that it updates (FLINK-40202). */
  private @Nullable Object start(Callable<@Nullable Object> start) throws Exception {
    synchronized (lock) {
      return start.call();
    }
  }

  private C copyOf(Callable<C> snapshotState) throws Exception {
    byte[] bytes;
    synchronized (lock) {
      C state = snapshotState.call();
      if (tablesToSplit.isEmpty()) {
        return state;
      }
      bytes = serializer.serialize(state);
    }
    return serializer.deserialize(serializer.getVersion(), bytes);
  }
}
