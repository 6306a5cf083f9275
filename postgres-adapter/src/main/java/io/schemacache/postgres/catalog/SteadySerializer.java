package io.schemacache.postgres.catalog;

import io.schemacache.internal.Copies;
import io.schemacache.internal.Fields;
import java.io.IOException;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Writes an enumerator's state as stock does, from a copy that the splitter cannot change
 * meanwhile.
 *
 * <p>Stock writes the very collections that its splitter is filling. That fails the job, or gives a
 * checkpoint that lacks a table or a chunk. A faster splitter would meet a checkpoint more often.
 *
 * @param <C> the state
 */
public final class SteadySerializer<C> implements SimpleVersionedSerializer<C> {
  /** The splitter's step takes microseconds, unless its thread has lost its core. */
  private static final int ATTEMPTS = 200;

  private final SimpleVersionedSerializer<C> stock;

  public SteadySerializer(SimpleVersionedSerializer<C> stock) {
    this.stock = stock;
  }

  @Override
  public int getVersion() {
    return stock.getVersion();
  }

  @Override
  @SuppressWarnings("unchecked")
  public byte[] serialize(C state) throws IOException {
    C steady;
    try {
      steady = (C) copyOf(state);
    } catch (ReflectiveOperationException | LinkageError e) {
      steady = state; // That of a source with no snapshot, or of a release that we do not know.
    }
    return stock.serialize(steady);
  }

  @Override
  public C deserialize(int version, byte[] serialized) throws IOException {
    return stock.deserialize(version, serialized);
  }

  private static Object copyOf(Object hybrid) throws ReflectiveOperationException {
    Object live = Fields.read(hybrid, "snapshotPendingSplits", Object.class);
    Object snapshot = Copies.shallow(live, live.getClass());
    for (int attempt = 1; !copyBetweenSteps(live, snapshot) && attempt < ATTEMPTS; attempt++) {
      LockSupport.parkNanos(1_000_000);
    }
    Object copy = Copies.shallow(hybrid, hybrid.getClass());
    Fields.write(copy, "snapshotPendingSplits", snapshot);
    return copy;
  }

  /**
   * The splitter adds a table's schema, then its splits, and then removes it from those that
   * remain. Of a table that it splits chunk by chunk, it counts each chunk before it adds it.
   */
  private static boolean copyBetweenSteps(Object live, Object copy)
      throws ReflectiveOperationException {
    try {
      List<?> remaining = Fields.read(live, "remainingTables", List.class);
      Object[] tables = remaining.toArray();
      Object[] splits = Fields.read(live, "remainingSplits", List.class).toArray();
      Map<?, ?> schemas =
          new LinkedHashMap<>((Map<?, ?>) Fields.read(live, "tableSchemas", Map.class));
      Fields.write(copy, "remainingTables", Arrays.asList(tables));
      Fields.write(copy, "remainingSplits", Arrays.asList(splits));
      Fields.write(copy, "tableSchemas", schemas);
      Object splitter = Fields.read(live, "chunkSplitterState", Object.class);
      Object underWay =
          Fields.topmost(splitter.getClass(), "currentSplittingTableId").get(splitter);
      if (underWay != null) {
        String counted = underWay + ":" + (Fields.read(splitter, "nextChunkId", Integer.class) - 1);
        if (!Fields.read(live, "assignedSplits", Map.class).containsKey(counted)
            && Arrays.stream(splits)
                .noneMatch(split -> ((SourceSplit) split).splitId().equals(counted))) {
          return false;
        }
      }
      return Arrays.stream(tables)
          .noneMatch(table -> schemas.containsKey(table) && !table.equals(underWay));
    } catch (ConcurrentModificationException e) {
      return false;
    }
  }
}
