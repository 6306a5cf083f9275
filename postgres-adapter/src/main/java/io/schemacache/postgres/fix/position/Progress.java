package io.schemacache.postgres.fix.position;

import io.debezium.connector.postgresql.PostgresOffsetContext;
import io.debezium.connector.postgresql.SourceInfo;
import io.schemacache.postgres.fix.reader.Place;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/**
 * What an offset says of the changes that are done. A chunk's watermark covers the commits before
 * it. The offset of a stream can also lie inside a transaction.
 */
public final class Progress {
  /**
   * The note in an offset of how many changes at its position are done, unless that is one. The
   * rows of a COPY share a position. Stock ignores the note.
   */
  static final String AT_POSITION = "schema-cache.changes-at-lsn";

  /** Every transaction whose commit starts before this is done. */
  public final long commits;

  /** The transaction that is done in part, or -1. */
  final long transaction;

  final long lsn;
  final long changesAtLsn;

  public Progress(Map<String, ?> offset) {
    this.lsn = number(offset, PostgresOffsetContext.LAST_COMPLETELY_PROCESSED_LSN_KEY, -1);
    this.commits =
        Math.max(
            Math.max(lsn, number(offset, SourceInfo.LSN_KEY, -1)),
            number(offset, PostgresOffsetContext.LAST_COMMIT_LSN_KEY, -1));
    this.transaction = lsn < 0 ? -1 : number(offset, SourceInfo.TXID_KEY, -1);
    this.changesAtLsn = number(offset, AT_POSITION, 1);
  }

  /** Returns a watermark as one text. This is a stored format. */
  public static String note(Map<String, ?> watermark) {
    return watermark.get(SourceInfo.LSN_KEY) + " " + watermark.get(SourceInfo.TXID_KEY);
  }

  public static Map<String, String> offsetIn(String note) {
    Map<String, String> offset = new HashMap<>();
    offset.put(SourceInfo.LSN_KEY, note.substring(0, note.indexOf(' ')));
    offset.put(SourceInfo.TXID_KEY, note.substring(note.indexOf(' ') + 1));
    return offset;
  }

  /**
   * Returns the id of the transaction that an offset was taken in or after, as the catalog has such
   * ids.
   */
  public static OptionalInt transactionIn(Map<String, ?> offset) {
    long id = number(offset, SourceInfo.TXID_KEY, -1);
    return id < 0 ? OptionalInt.empty() : OptionalInt.of((int) id);
  }

  public boolean covers(Place change) {
    return change.commit < commits
        || (change.transaction == transaction
            && (change.lsn < lsn || (change.lsn == lsn && change.nth <= changesAtLsn)));
  }

  private static long number(Map<String, ?> offset, String key, long absent) {
    Object value = offset.get(key);
    return value == null ? absent : Long.parseLong(value.toString());
  }
}
