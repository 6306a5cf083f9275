package io.schemacache.mysql.fix.position;

import io.schemacache.internal.fix.FinishedChunks;
import io.schemacache.internal.fix.LogBatches;
import io.schemacache.mysql.fix.xa.XaNotes;
import io.schemacache.mysql.fix.xa.XaRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.connectors.mysql.source.utils.RecordUtils;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The batches of the binlog's reader. A checkpoint after one has the {@link XaNotes} of its end.
 */
public final class BinlogBatches extends LogBatches {
  private XaNotes notes;

  private final @Nullable HeartbeatPosition heartbeats;

  public BinlogBatches(
      FinishedChunks<?> chunks, @Nullable HeartbeatPosition heartbeats, XaNotes restored) {
    super(chunks);
    this.heartbeats = heartbeats;
    this.notes = restored;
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
    Map<String, ?> further = heartbeats == null ? null : heartbeats.inPlaceOf(last, batch);
    if (notes.isEmpty() && further == null) {
      return null;
    }
    Map<String, Object> offset = new HashMap<>(further != null ? further : last.sourceOffset());
    notes.writeTo(offset);
    return offset;
  }

  private static boolean isTransactionMark(SourceRecord record) {
    return record.keySchema() != null
        && "io.debezium.connector.common.TransactionMetadataKey".equals(record.keySchema().name());
  }
}
