package io.schemacache.mysql.fix.position;

import io.schemacache.internal.fix.LogBatches;
import io.schemacache.mysql.fix.chunk.BinlogChunks;
import io.schemacache.mysql.fix.xa.XaNotes;
import io.schemacache.mysql.fix.xa.XaRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.utils.RecordUtils;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The batches of the binlog's reader. A checkpoint after one has the {@link XaNotes} of its end.
 */
public final class BinlogBatches extends LogBatches {
  private XaNotes notes;

  /** The place of the last change, or of the start. */
  private BinlogOffset reached;

  public BinlogBatches(
      StatefulTaskContext context, BinlogChunks chunks, BinlogOffset start, XaNotes restored) {
    super(chunks, context.getConnectorConfig());
    this.notes = restored;
    this.reached = start;
  }

  @Override
  protected boolean hasOffset(SourceRecord record) {
    return super.hasOffset(record)
        || RecordUtils.isSchemaChangeEvent(record)
        || isTransactionMark(record);
  }

  @Override
  protected @Nullable Map<String, ?> offsetAfter(List<SourceRecord> batch, SourceRecord last) {
    // Only changes and heartbeats are marked. Any other record lies outside every XA transaction.
    for (int i = batch.size() - 1; i >= 0; i--) {
      if (super.hasOffset(batch.get(i))) {
        notes = batch.get(i) instanceof XaRecord ? ((XaRecord) batch.get(i)).notes : XaNotes.NONE;
        break;
      }
    }
    if (!super.hasOffset(last)) {
      notes = new XaNotes(notes.open, XaNotes.OUTSIDE, 0);
    }
    boolean goesBack = goesBack(batch, last);
    if (notes.isEmpty() && !goesBack) {
      return null;
    }
    Map<String, Object> offset =
        new HashMap<>(goesBack ? reached.getOffset() : last.sourceOffset());
    notes.writeTo(offset);
    return offset;
  }

  /**
   * A heartbeat forgets the rows that are done, at the end of their event and while a restore skips
   * them. A restore from it would give them again.
   */
  private boolean goesBack(List<SourceRecord> batch, SourceRecord last) {
    for (int i = batch.size() - 1; i >= 0; i--) {
      if (isChange(batch.get(i))) {
        reached = RecordUtils.getBinlogPosition(batch.get(i));
        break;
      }
    }
    return RecordUtils.isHeartbeatEvent(last)
        && reached.getFilename() != null
        && BinlogOrder.compare(RecordUtils.getBinlogPosition(last), reached) < 0;
  }

  private static boolean isTransactionMark(SourceRecord record) {
    return record.keySchema() != null
        && "io.debezium.connector.common.TransactionMetadataKey".equals(record.keySchema().name());
  }
}
