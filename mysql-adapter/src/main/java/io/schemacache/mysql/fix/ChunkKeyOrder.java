package io.schemacache.mysql.fix;

import io.schemacache.internal.fix.ChunkBounds;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.SnapshotSplitReader;
import org.apache.flink.cdc.connectors.mysql.source.split.FinishedSnapshotSplitInfo;

/**
 * Repeats, and never drops, the changes that a table with {@link ChunkBounds unreliable bounds}
 * gets during its snapshot. Its chunks skip their backfill, and the binlog gives every change from
 * its earliest chunk on. Every release has the fault, and upstream has no fix.
 */
final class ChunkKeyOrder {
  private final BackfillSkip skip = new BackfillSkip();

  ChunkKeyOrder() throws ReflectiveOperationException {}

  void addTo(SnapshotSplitReader reader) {
    skip.addTo(
        reader,
        (connection, chunk) ->
            ChunkBounds.areUnreliable(chunk.getSplitStart(), chunk.getSplitEnd()));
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
