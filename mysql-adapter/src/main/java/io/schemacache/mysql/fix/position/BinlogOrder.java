package io.schemacache.mysql.fix.position;

import io.debezium.connector.mysql.GtidSet;
import io.debezium.data.Envelope;
import java.util.Comparator;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.utils.RecordUtils;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The order of places in the binlog.
 *
 * <p>Stock's has three faults. A watermark has no server id and no time, so without GTIDs 3.2 and
 * 3.3 take every event for a later one. A server that has had GTIDs still reports them, and every
 * release then compares nothing else. Up to 3.5, all rows of an event are one place.
 */
public final class BinlogOrder {
  /** A file's number can grow by a digit. */
  private static final Comparator<String> FILES =
      Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder());

  private static final Comparator<BinlogOffset> IN_TRANSACTION =
      Comparator.comparingLong(BinlogOffset::getRestartSkipEvents)
          .thenComparingLong(BinlogOffset::getRestartSkipRows);

  public static final Comparator<BinlogOffset> BY_FILE =
      Comparator.comparing(BinlogOffset::getFilename, FILES)
          .thenComparingLong(BinlogOffset::getPosition)
          .thenComparing(IN_TRANSACTION);

  private BinlogOrder() {}

  /** Compares two watermarks, whose GTIDs may be stale. */
  public static int compare(BinlogOffset one, BinlogOffset other) {
    return haveGtids(one, other) && !haveSameGtids(one, other)
        ? one.compareTo(other)
        : BY_FILE.compare(one, other);
  }

  /** GTIDs come first if the change has one, since they hold on every server of a cluster. */
  public static boolean isAfter(SourceRecord change, BinlogOffset watermark) {
    BinlogOffset place = RecordUtils.getBinlogPosition(change);
    Object gtid = ((Struct) change.value()).getStruct(Envelope.FieldName.SOURCE).get("gtid");
    if (gtid == null || !haveGtids(place, watermark)) {
      return BY_FILE.compare(place, watermark) > 0;
    }
    GtidSet done = new GtidSet(place.getGtidSet());
    GtidSet held = new GtidSet(watermark.getGtidSet());
    return done.equals(held)
        ? IN_TRANSACTION.compare(place, watermark) > 0
        : !done.isContainedWithin(held);
  }

  public static boolean hasGtids(BinlogOffset offset) {
    return offset.getGtidSet() != null && !offset.getGtidSet().isEmpty();
  }

  private static boolean haveGtids(BinlogOffset one, BinlogOffset other) {
    return hasGtids(one) && hasGtids(other);
  }

  private static boolean haveSameGtids(BinlogOffset one, BinlogOffset other) {
    return new GtidSet(one.getGtidSet()).equals(new GtidSet(other.getGtidSet()));
  }
}
