package io.schemacache.mysql.fix.chunk;

import io.debezium.relational.TableId;
import io.schemacache.internal.fix.FinishedChunks;
import io.schemacache.internal.fix.KeyOrder;
import io.schemacache.internal.fix.LogBatches;
import io.schemacache.mysql.fix.position.BinlogOrder;
import io.schemacache.mysql.fix.xa.XaRecord;
import io.schemacache.mysql.fix.xa.XaTransaction;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.FinishedSnapshotSplitInfo;
import org.apache.flink.cdc.connectors.mysql.source.utils.RecordUtils;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The finished chunks of a binlog split. */
public final class BinlogChunks extends FinishedChunks<BinlogOffset> {
  /** Stock's order puts every change after this. */
  private static final BinlogOffset FIRST = BinlogOffset.ofBinlogFilePosition("", 0);

  private final StatefulTaskContext context;
  private final @Nullable BinlogOffset last;

  /** Whether the log has passed every watermark. */
  private boolean passed;

  public BinlogChunks(StatefulTaskContext context, List<FinishedSnapshotSplitInfo> chunks) {
    super(BinlogOrder::compare);
    this.context = context;
    for (FinishedSnapshotSplitInfo chunk : chunks) {
      add(chunk.getTableId(), chunk.getSplitId(), chunk.getSplitStart(), chunk.getHighWatermark());
    }
    this.last =
        chunks.stream()
            .map(FinishedSnapshotSplitInfo::getHighWatermark)
            .max(BinlogOrder::compare)
            .orElse(null);
  }

  /** Returns chunks by which stock's filter lets every change of these chunks' tables pass. */
  public static List<FinishedSnapshotSplitInfo> passingAll(List<FinishedSnapshotSplitInfo> chunks) {
    return chunks.stream()
        .map(FinishedSnapshotSplitInfo::getTableId)
        .distinct()
        .map(table -> new FinishedSnapshotSplitInfo(table, table + ":0", null, null, FIRST))
        .collect(Collectors.toList());
  }

  /**
   * Stock starts at the watermark that its own order puts first, and goes back to that of an added
   * table in the same way. Returns the one that is first, unless the reader has moved on.
   */
  public static BinlogOffset earliest(BinlogOffset start, List<FinishedSnapshotSplitInfo> chunks) {
    List<BinlogOffset> watermarks =
        chunks.stream()
            .map(FinishedSnapshotSplitInfo::getHighWatermark)
            .collect(Collectors.toList());
    return watermarks.contains(start) ? Collections.min(watermarks, BinlogOrder::compare) : start;
  }

  @Override
  public void dropHeld(List<SourceRecord> batch) throws SQLException {
    if (last != null && !passed) {
      BinlogOffset end = last;
      passed =
          batch.stream()
              .filter(LogBatches::isChange)
              .limit(1)
              .anyMatch(change -> BinlogOrder.isAfter(change, end));
    }
    super.dropHeld(batch);
  }

  @Override
  protected @Nullable TableId tableOf(SourceRecord record) {
    return ((last != null && !passed) || XaRecord.undone(record) != null)
            && LogBatches.isChange(record)
        ? RecordUtils.getTableId(record)
        : null;
  }

  @Override
  protected boolean isBeyond(SourceRecord change, BinlogOffset watermark) {
    XaTransaction undone = XaRecord.undone(change);
    return undone == null
        ? BinlogOrder.isAfter(change, watermark)
        : !undone.startsBefore(watermark);
  }

  /** A chunk has the rows of a prepared transaction only if its backfill has given them. */
  @Override
  protected boolean isNewTo(SourceRecord change, BinlogOffset watermark) {
    XaTransaction undone = XaRecord.undone(change);
    return isBeyond(change, watermark) || (undone != null && undone.isNotedIn(watermark));
  }

  @Override
  protected KeyOrder keysOf(TableId table) {
    return MySqlKeyOrder.of(context, table);
  }
}
