package io.schemacache.mysql.fix;

import io.schemacache.internal.fix.ChunkBounds;
import io.schemacache.internal.fix.Fixes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.SnapshotSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.FinishedSnapshotSplitInfo;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.jspecify.annotations.Nullable;

/** The fixes of one MySQL reader, and where each takes hold. */
public final class MySqlFixes {
  private final @Nullable RestoreInsideEvent restore;
  private final @Nullable ChunkKeyOrder chunkKeys;
  private final List<EventFix.Factory> eventFixes = new ArrayList<>();

  /** Turns on each fix that has a place in this release. */
  public MySqlFixes(Fixes fixes) {
    restore = fixes.turnOn("restore-inside-event", RestoreInsideEvent::new);
    chunkKeys = fixes.turnOn(ChunkBounds.NAME, ChunkKeyOrder::new);
    fixes.turnOn("second-chunk");
    Stream.of(
            fixes.<EventFix.Factory>turnOn("compressed-transaction", CompressedTransaction::new),
            fixes.<EventFix.Factory>turnOn("partial-json", PartialJson::new),
            fixes.<EventFix.Factory>turnOn("xa-rollback", XaTransactions::factory))
        .filter(Objects::nonNull)
        .forEach(eventFixes::add);
  }

  /** Returns the split that the split reader is to read. Checkpoints keep the original. */
  public MySqlSplit amend(MySqlSplit split) {
    if (split.isSnapshotSplit()) {
      return split;
    }
    MySqlBinlogSplit binlog = split.asBinlogSplit();
    List<FinishedSnapshotSplitInfo> chunks = binlog.getFinishedSnapshotSplitInfos();
    BinlogOffset start = binlog.getStartingOffset();
    if (chunkKeys != null) {
      chunks = chunkKeys.merge(chunks);
    }
    if (restore != null) {
      start = restore.amend(start);
      chunks = chunks.stream().map(restore::amend).collect(Collectors.toList());
    }
    return new MySqlBinlogSplit(
        binlog.splitId(),
        start,
        binlog.getEndingOffset(),
        chunks,
        binlog.getTableSchemas(),
        chunks.size(),
        binlog.isSuspended());
  }

  /** Fixes a reader of chunks that has not started. */
  public void addTo(SnapshotSplitReader reader) {
    if (chunkKeys != null) {
      chunkKeys.addTo(reader);
    }
  }

  /**
   * Returns the fixes for the events of a binlog client that has just connected.
   *
   * @param backfill whether the client reads what changed while one chunk was read
   */
  public List<EventFix> forEvents(StatefulTaskContext context, boolean backfill) {
    return eventFixes.stream()
        .map(factory -> factory.create(context, backfill))
        .collect(Collectors.toList());
  }
}
