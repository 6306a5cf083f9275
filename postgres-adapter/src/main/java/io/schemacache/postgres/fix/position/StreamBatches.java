package io.schemacache.postgres.fix.position;

import io.debezium.connector.postgresql.PostgresOffsetContext;
import io.debezium.connector.postgresql.SourceInfo;
import io.schemacache.internal.fix.LogBatches;
import io.schemacache.postgres.fix.chunk.StreamChunks;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The batches of a stream. A checkpoint after one says how many changes at its position are done.
 */
public final class StreamBatches extends LogBatches {
  /**
   * The transaction and the position of the last batch's end, and the changes so far that have
   * them.
   */
  private List<String> position;

  private long changes;

  public StreamBatches(StreamChunks chunks, Offset start) {
    super(chunks);
    this.position = positionOf(start.getOffset());
    this.changes = new Progress(start.getOffset()).changesAtLsn;
  }

  @Override
  protected @Nullable Map<String, ?> offsetAfter(List<SourceRecord> batch, SourceRecord last) {
    List<String> end = positionOf(last.sourceOffset());
    long count = end.equals(position) ? changes : 0;
    for (int i = batch.size() - 1; i >= 0; i--) {
      SourceRecord record = batch.get(i);
      if (isChange(record)) {
        if (!positionOf(record.sourceOffset()).equals(end)) {
          break;
        }
        count++;
      }
    }
    position = end;
    changes = count;
    if (count == 1) {
      return null;
    }
    Map<String, Object> offset = new HashMap<>(last.sourceOffset());
    offset.put(Progress.AT_POSITION, count);
    return offset;
  }

  private static List<String> positionOf(Map<String, ?> offset) {
    return Arrays.asList(
        String.valueOf(offset.get(SourceInfo.TXID_KEY)),
        String.valueOf(offset.get(PostgresOffsetContext.LAST_COMPLETELY_PROCESSED_LSN_KEY)));
  }
}
