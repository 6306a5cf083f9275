package io.schemacache.mysql.fix;

import io.schemacache.internal.fix.LogBatches;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.utils.RecordUtils;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The batches of the binlog's reader. A checkpoint after one has the {@link XaNotes} of its end.
 */
final class BinlogBatches extends LogBatches {
  private XaNotes notes;

  BinlogBatches(StatefulTaskContext context, BinlogChunks chunks, XaNotes restored) {
    super(chunks, context.getConnectorConfig());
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
    if (notes.isEmpty()) {
      return null;
    }
    Map<String, Object> offset = new HashMap<>(last.sourceOffset());
    notes.writeTo(offset);
    return offset;
  }

  private static boolean isTransactionMark(SourceRecord record) {
    return record.keySchema() != null
        && "io.debezium.connector.common.TransactionMetadataKey".equals(record.keySchema().name());
  }
}
