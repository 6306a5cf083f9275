package io.schemacache.mysql.fix;

import io.debezium.connector.mysql.MySqlConnection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.SnapshotSplitReader;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffsetBuilder;
import org.apache.flink.cdc.connectors.mysql.source.split.FinishedSnapshotSplitInfo;

/**
 * Keeps the changes that come while a chunk is read from a server that writes no GTIDs.
 *
 * <p>A watermark has no server id and no time, so 3.2 and 3.3 take every event for a later one. A
 * server that has had GTIDs still reports them, and then stock compares nothing else. Either way a
 * backfill ends at once, and the binlog's reader starts behind the changes that it missed. The
 * comparison is out of our reach. Without a backfill, the reader starts before those changes, and
 * repeats what the chunks already had, as it does in stock.
 */
final class BackfillWithoutGtids {
  private final BackfillSkip skip = new BackfillSkip();

  BackfillWithoutGtids() throws ReflectiveOperationException {}

  void addTo(SnapshotSplitReader reader) {
    skip.addTo(reader, (connection, chunk) -> endsAtOnce((MySqlConnection) connection));
  }

  /** Of watermarks that it takes for equal, stock starts at whichever it happens to have first. */
  BinlogOffset earliest(BinlogOffset start, List<FinishedSnapshotSplitInfo> chunks) {
    List<BinlogOffset> equals =
        chunks.stream()
            .map(FinishedSnapshotSplitInfo::getHighWatermark)
            .filter(watermark -> watermark.compareTo(start) == 0)
            .collect(Collectors.toList());
    return equals.contains(start)
        ? Collections.min(
            equals,
            Comparator.comparing(BinlogOffset::getFilename)
                .thenComparingLong(BinlogOffset::getPosition))
        : start;
  }

  /** Asks this release whether an event comes before a watermark that lies behind it. */
  private static boolean endsAtOnce(MySqlConnection server) {
    String gtids = server.knownGtidSet();
    return (gtids.isEmpty() || !server.isGtidModeEnabled())
        && at(4, gtids).setServerId(1).setTimestampSec(1).build().isAtOrAfter(at(5, gtids).build());
  }

  private static BinlogOffsetBuilder at(long position, String gtids) {
    return BinlogOffset.builder().setBinlogFilePosition("binlog", position).setGtidSet(gtids);
  }
}
