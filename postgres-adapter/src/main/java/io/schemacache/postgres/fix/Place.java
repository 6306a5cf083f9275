package io.schemacache.postgres.fix;

/** Where a message of the stream is. The reader's thread moves one along, and gives out copies. */
final class Place {
  /**
   * Where its transaction's commit starts, or the largest number if that is beyond all that
   * matters.
   */
  long commit = Long.MAX_VALUE;

  long transaction = -2;
  long lsn;

  /** Counts its transaction's changes at this position, from 1. */
  long nth;

  void begin(long commitLsn, long id) {
    commit = commitLsn;
    transaction = id;
    lsn = 0;
  }

  void change(long at) {
    nth = at == lsn ? nth + 1 : 1;
    lsn = at;
  }

  Place copy() {
    Place copy = new Place();
    copy.commit = commit;
    copy.transaction = transaction;
    copy.lsn = lsn;
    copy.nth = nth;
    return copy;
  }
}
