package io.schemacache.mysql.fix;

import io.schemacache.internal.fix.ChunkBounds;
import io.schemacache.internal.reflect.Slot;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.SnapshotSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.task.MySqlSnapshotSplitReadTask;
import org.apache.flink.cdc.connectors.mysql.source.split.FinishedSnapshotSplitInfo;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSnapshotSplit;
import org.apache.flink.cdc.connectors.mysql.source.utils.hooks.SnapshotPhaseHook;
import org.apache.flink.cdc.connectors.mysql.source.utils.hooks.SnapshotPhaseHooks;

/**
 * Repeats, and never drops, the changes that a table with {@link ChunkBounds unreliable bounds}
 * gets during its snapshot. Its chunks skip their backfill, and the binlog gives every change from
 * its earliest chunk on. Every release has the fault, and upstream has no fix.
 */
final class ChunkKeyOrder {
  private final Slot<SnapshotPhaseHooks> hooks = new Slot<>(SnapshotSplitReader.class, "hooks");
  private final Slot<Object> task = new Slot<>(SnapshotSplitReader.class, "splitSnapshotReadTask");
  private final Slot<Boolean> skipsBackfill =
      new Slot<>(MySqlSnapshotSplitReadTask.class, "isBackfillSkipped");

  ChunkKeyOrder() throws ReflectiveOperationException {}

  /** A chunk's task runs its first hook before it asks whether to skip the backfill. */
  void addTo(SnapshotSplitReader reader) {
    SnapshotPhaseHooks users = hooks.get(reader);
    SnapshotPhaseHook usersFirst = users.getPreLowWatermarkAction();
    SnapshotPhaseHooks ours = new SnapshotPhaseHooks();
    ours.setPreLowWatermarkAction(
        (connection, split) -> {
          MySqlSnapshotSplit chunk = (MySqlSnapshotSplit) split;
          if (ChunkBounds.areUnreliable(chunk.getSplitStart(), chunk.getSplitEnd())) {
            skipsBackfill.set(task.get(reader), true);
          }
          if (usersFirst != null) {
            usersFirst.accept(connection, chunk);
          }
        });
    ours.setPostLowWatermarkAction(users.getPostLowWatermarkAction());
    ours.setPreHighWatermarkAction(users.getPreHighWatermarkAction());
    ours.setPostHighWatermarkAction(users.getPostHighWatermarkAction());
    hooks.set(reader, ours);
  }

  List<FinishedSnapshotSplitInfo> merge(List<FinishedSnapshotSplitInfo> chunks) {
    return ChunkBounds.merge(
        chunks,
        FinishedSnapshotSplitInfo::getTableId,
        chunk -> ChunkBounds.areUnreliable(chunk.getSplitStart(), chunk.getSplitEnd()),
        Comparator.comparing(FinishedSnapshotSplitInfo::getHighWatermark),
        chunk ->
            new FinishedSnapshotSplitInfo(
                chunk.getTableId(), chunk.getSplitId(), null, null, chunk.getHighWatermark()));
  }
}
