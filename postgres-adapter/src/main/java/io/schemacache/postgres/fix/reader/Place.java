package io.schemacache.postgres.fix.reader;

/** Where a message of the stream is. The reader's thread moves one along, and gives out copies. */
public final class Place {
  /**
   * Where its transaction's commit starts, or the largest number if that is beyond all that
   * matters.
   */
  public long commit = Long.MAX_VALUE;

  public long transaction = -2;
  public long lsn;

  /** Counts its transaction's changes at this position, from 1. */
  public long nth;

  public void begin(long commitLsn, long id) {
    commit = commitLsn;
    transaction = id;
    lsn = 0;
  }

  void change(long at) {
    nth = at == lsn ? nth + 1 : 1;
    lsn = at;
  }

  public Place copy() {
    Place copy = new Place();
    copy.commit = commit;
    copy.transaction = transaction;
    copy.lsn = lsn;
    copy.nth = nth;
    return copy;
  }
}
