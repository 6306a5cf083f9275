package io.schemacache.mysql.fix.position;

import io.schemacache.internal.reflect.Fields;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;

/**
 * Keeps the rest of a rows event after a restore from inside it.
 *
 * <p>From 3.4, stock drops each change that is not after the restored offset, although Debezium has
 * skipped the rows that were done. With GTIDs, 3.4 and 3.5 take all rows of one event for the same
 * position (FLINK-38531, fixed in 3.6). In an XA transaction, 3.6 still takes all events for the
 * same. On a server that has had GTIDs and writes none now, all take every transaction for the
 * same. So stock's comparison gets an offset that lies before its transaction's first event.
 */
public final class RestoreInsideEvent {
  public RestoreInsideEvent() throws NoSuchMethodException {
    Fields.overriding(BeforeFirstEvent.class, "getRestartSkipEvents");
  }

  public BinlogOffset amend(BinlogOffset offset) {
    return new BeforeFirstEvent(offset);
  }

  /** Debezium reads {@link #getOffset}, which stays as it was. */
  private static final class BeforeFirstEvent extends BinlogOffset {
    private static final long serialVersionUID = 1L;

    BeforeFirstEvent(BinlogOffset offset) {
      super(offset.getOffset());
    }

    @Override
    public long getRestartSkipEvents() {
      return -1;
    }
  }
}
