package io.schemacache.postgres.fix.position;

import io.schemacache.postgres.fix.reader.MessageFix;
import io.schemacache.postgres.fix.reader.Place;

/**
 * Drops what a restored stream has delivered before, and nothing else.
 *
 * <p>Debezium's locator takes the first message at the restored LSN for the last one delivered, and
 * drops all up to it. But a commit's position is also that of the next record in the log
 * (FLINK-39265, DBZ-6204), and the rows of a COPY share one position. 3.5 and 3.6 have the fault.
 * This goes by transactions instead.
 */
public final class RestorePosition implements MessageFix {
  private final Progress restored;

  /**
   * Debezium reads the stream up to the offset once, and gives nothing of it, before it reads it
   * for good.
   */
  private boolean firstPass = true;

  public RestorePosition(Progress restored) {
    this.restored = restored;
  }

  @Override
  public boolean drops(byte type, Place place) {
    if (firstPass) {
      return false;
    }
    // The COMMIT of a transaction that is done would move the offset backwards.
    return MessageFix.isChange(type)
        ? restored.covers(place)
        : (type == 'B' || type == 'C') && place.commit < restored.commits;
  }

  @Override
  public void closed() {
    firstPass = false;
  }
}
