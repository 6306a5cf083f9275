package io.schemacache.postgres.fix;

import io.debezium.connector.postgresql.PostgresOffsetContext;
import io.debezium.connector.postgresql.SourceInfo;
import java.nio.ByteBuffer;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;

/**
 * Drops what a restored stream has delivered before, and nothing else.
 *
 * <p>Debezium's locator takes the first message at the restored LSN for the last one delivered, and
 * drops all up to it. But a commit's position is also that of the next record in the log
 * (FLINK-39265, DBZ-6204), and the rows of a COPY share one position. 3.5 and 3.6 have the fault.
 *
 * <p>This goes by transactions instead. Those that committed before the offset's last commit are
 * done. The one that the offset names is done up to the offset's LSN. Debezium reads the stream up
 * to there once before it reads it for good, so the first pass counts that transaction's changes.
 */
final class RestorePosition implements MessageFix {
  private final long lsn;
  private final long lastCommit;
  private final long transaction;

  private boolean firstPass = true;
  private long changesBefore;
  private long changesAt;
  private long toDrop;
  private boolean inDone;
  private boolean inLast;

  RestorePosition(Offset restored) {
    this.lsn = number(restored, PostgresOffsetContext.LAST_COMPLETELY_PROCESSED_LSN_KEY);
    this.lastCommit = number(restored, PostgresOffsetContext.LAST_COMMIT_LSN_KEY);
    this.transaction = number(restored, SourceInfo.TXID_KEY);
  }

  @Override
  public boolean drops(byte type, ByteBuffer message, long at) {
    if (type == 'B') {
      inDone = MessageFix.commitLsnOf(message) < lastCommit;
      inLast = Integer.toUnsignedLong(message.getInt(message.position() + 17)) == transaction;
    }
    boolean change = MessageFix.isChange(type);
    if (firstPass) {
      changesBefore += change && inLast && at < lsn ? 1 : 0;
      changesAt += change && inLast && at == lsn ? 1 : 0;
      return false;
    }
    if (inDone) {
      // Its COMMIT would move the offset backwards.
      inDone = type != 'C';
      return change || type == 'B' || type == 'C';
    }
    return change && inLast && toDrop-- > 0;
  }

  @Override
  public void closed() {
    firstPass = false;
    inDone = false;
    inLast = false;
    toDrop = doneChanges();
  }

  /** An offset does not say how many of the changes at one LSN are done, so those are repeated. */
  private long doneChanges() {
    if (changesAt == 0) {
      return 0;
    }
    return changesAt == 1 ? changesBefore + 1 : changesBefore;
  }

  private static long number(Offset offset, String key) {
    String text = offset.getOffset().get(key);
    return text == null ? -1 : Long.parseLong(text);
  }
}
