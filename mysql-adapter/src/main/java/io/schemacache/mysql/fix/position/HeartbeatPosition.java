package io.schemacache.mysql.fix.position;

import io.schemacache.internal.fix.LogBatches;
import io.schemacache.internal.reflect.Fields;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.utils.RecordUtils;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a heartbeat from moving the offset back. One forgets the rows that are done, at the end of
 * their event and while a restore skips them. On every release, a restore from it gives them again.
 * For the fetcher's thread.
 */
public final class HeartbeatPosition {
  /** The place of the last change, or of the start. */
  private BinlogOffset reached;

  private HeartbeatPosition(BinlogOffset start) {
    this.reached = start;
  }

  /** Returns the maker of the fix for a reader that starts at an offset. */
  public static Function<BinlogOffset, HeartbeatPosition> maker() throws NoSuchMethodException {
    Fields.method(RecordUtils.class, "isHeartbeatEvent", SourceRecord.class);
    return HeartbeatPosition::new;
  }

  /** Sees every batch, and returns the offset to have in place of its last record's, if any. */
  @Nullable Map<String, ?> inPlaceOf(SourceRecord last, List<SourceRecord> batch) {
    for (int i = batch.size() - 1; i >= 0; i--) {
      if (LogBatches.isChange(batch.get(i))) {
        reached = RecordUtils.getBinlogPosition(batch.get(i));
        break;
      }
    }
    return RecordUtils.isHeartbeatEvent(last)
            && reached.getFilename() != null
            && BinlogOrder.compare(RecordUtils.getBinlogPosition(last), reached) < 0
        ? reached.getOffset()
        : null;
  }
}
