package io.schemacache.mysql.fix.statement;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import io.debezium.connector.mysql.GtidSet;
import io.debezium.relational.TableId;
import io.schemacache.mysql.fix.position.BinlogOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.FinishedSnapshotSplitInfo;
import org.jspecify.annotations.Nullable;

/**
 * Knows for each table the events that came before all of its chunks. The chunks hold what those
 * did. For the binlog's thread.
 */
public final class ChunkHorizon {
  private final StatefulTaskContext context;
  private final Supplier<@Nullable String> currentGtid;

  /** Each table's lowest watermark, until the log has passed it. */
  private final Map<TableId, BinlogOffset> lowest = new HashMap<>();

  public ChunkHorizon(
      StatefulTaskContext context,
      List<FinishedSnapshotSplitInfo> chunks,
      Supplier<@Nullable String> currentGtid) {
    this.context = context;
    this.currentGtid = currentGtid;
    chunks.forEach(
        chunk ->
            lowest.merge(
                chunk.getTableId(),
                chunk.getHighWatermark(),
                BinaryOperator.minBy(BinlogOrder::compare)));
  }

  /** Takes the event that Debezium is to get next. */
  boolean holds(TableId table, Event event) {
    BinlogOffset watermark = lowest.get(table);
    if (watermark == null) {
      return false;
    }
    String gtid = currentGtid.get();
    boolean held =
        (gtid != null && BinlogOrder.hasGtids(watermark))
            ? new GtidSet(gtid).isContainedWithin(new GtidSet(watermark.getGtidSet()))
            : BinlogOrder.BY_FILE.compare(
                    BinlogOffset.ofBinlogFilePosition(
                        context.getBinaryLogClient().getBinlogFilename(),
                        event.<EventHeaderV4>getHeader().getPosition()),
                    watermark)
                < 0;
    if (!held) {
      lowest.remove(table);
    }
    return held;
  }
}
