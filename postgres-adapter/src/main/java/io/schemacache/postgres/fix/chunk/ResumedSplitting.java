package io.schemacache.postgres.fix.chunk;

import io.debezium.relational.TableId;
import io.schemacache.internal.reflect.Slot;
import java.util.stream.Stream;
import org.apache.flink.cdc.connectors.base.source.assigner.state.ChunkSplitterState;
import org.apache.flink.cdc.connectors.base.source.assigner.state.HybridPendingSplitsState;
import org.apache.flink.cdc.connectors.base.source.assigner.state.SnapshotPendingSplitsState;

/**
 * Has a restored enumerator go on splitting the table that it was splitting.
 *
 * <p>3.5 and 3.6 read that table's schema name back as a database's, take it for one that is not
 * captured, and split it anew under the same chunk ids. Its first rows then come twice, and one
 * that was deleted in between stays in the sink. Upstream has no fix.
 */
public final class ResumedSplitting {

  private final Slot<TableId> table =
      new Slot<>(ChunkSplitterState.class, "currentSplittingTableId");

  public ResumedSplitting() throws ReflectiveOperationException {}

  /** Corrects an enumerator's state that has just been read. */
  public void amend(Object restored) {
    if (!(restored instanceof HybridPendingSplitsState)) {
      return;
    }
    SnapshotPendingSplitsState state =
        ((HybridPendingSplitsState) restored).getSnapshotPendingSplits();
    ChunkSplitterState splitter = state.getChunkSplitterState();
    TableId read = splitter.getCurrentSplittingTableId();
    if (read == null || read.schema() != null) {
      return;
    }
    long chunks =
        Stream.concat(
                state.getRemainingSplits().stream(), state.getAssignedSplits().values().stream())
            .filter(chunk -> chunk.getTableId().equals(read))
            .count();
    // Stock's own checkpoint may have caught its splitter in a step. Splitting anew lacks no chunk.
    if (chunks == splitter.getNextChunkId()) {
      table.set(splitter, new TableId(null, read.catalog(), read.table()));
    }
  }
}
