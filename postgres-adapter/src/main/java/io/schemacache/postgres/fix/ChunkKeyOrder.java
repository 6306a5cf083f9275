package io.schemacache.postgres.fix;

import io.schemacache.internal.fix.ChunkBounds;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.cdc.connectors.base.source.meta.split.FinishedSnapshotSplitInfo;
import org.apache.flink.cdc.connectors.base.source.meta.split.SnapshotSplit;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;

/**
 * Repeats, and never drops, the changes that a table with {@link ChunkBounds unreliable bounds}
 * gets during its snapshot. 3.5 and 3.6 have the fault unless they skip the backfill, as YAML
 * pipelines do by default. Upstream has no fix.
 */
final class ChunkKeyOrder {
  boolean concerns(SnapshotSplit chunk) {
    return ChunkBounds.areUnreliable(chunk.getSplitStart(), chunk.getSplitEnd());
  }

  StreamSplit amend(StreamSplit split) {
    List<FinishedSnapshotSplitInfo> chunks =
        ChunkBounds.merge(
            split.getFinishedSnapshotSplitInfos(),
            FinishedSnapshotSplitInfo::getTableId,
            chunk -> ChunkBounds.areUnreliable(chunk.getSplitStart(), chunk.getSplitEnd()),
            Comparator.comparing(FinishedSnapshotSplitInfo::getHighWatermark),
            chunk ->
                new FinishedSnapshotSplitInfo(
                    chunk.getTableId(),
                    chunk.getSplitId(),
                    null,
                    null,
                    chunk.getHighWatermark(),
                    chunk.getOffsetFactory()));
    return new StreamSplit(
        split.splitId(),
        split.getStartingOffset(),
        split.getEndingOffset(),
        chunks,
        split.getTableSchemas(),
        chunks.size(),
        split.isSuspended(),
        split.isSnapshotCompleted());
  }
}
