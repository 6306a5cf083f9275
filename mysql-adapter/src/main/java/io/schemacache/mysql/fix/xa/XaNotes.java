package io.schemacache.mysql.fix.xa;

import io.schemacache.mysql.fix.position.BinlogOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.FinishedSnapshotSplitInfo;

/**
 * What an offset must say of XA transactions, for a restore to give each change once. Stock ignores
 * the notes, and drops them with the offset at the next record. Immutable.
 */
public final class XaNotes {
  //   schema-cache.xa.open.<id>  =  <file>:<position>    for each transaction whose rows have gone
  // out
  //   schema-cache.xa.done       =  <step>:<changes>     inside a transaction or its rollback
  private static final String OPEN = "schema-cache.xa.open.";
  private static final String DONE = "schema-cache.xa.done";

  /** The step outside every XA transaction. */
  public static final long OUTSIDE = Long.MIN_VALUE;

  public static final XaNotes NONE = new XaNotes(Collections.emptyList(), OUTSIDE, 0);

  public final List<XaTransaction> open;

  /** Numbers the rows events of a transaction or a rollback, ascending. */
  final long step;

  /** How many changes of that step are done. */
  final int changes;

  public XaNotes(List<XaTransaction> open, long step, int changes) {
    this.open = open;
    this.step = step;
    this.changes = changes;
  }

  public static XaNotes of(BinlogOffset offset) {
    List<XaTransaction> open = new ArrayList<>();
    offset
        .getOffset()
        .forEach(
            (key, place) -> {
              if (key.startsWith(OPEN)) {
                int colon = place.lastIndexOf(':');
                open.add(
                    new XaTransaction(
                        key.substring(OPEN.length()),
                        place.substring(0, colon),
                        Long.parseLong(place.substring(colon + 1))));
              }
            });
    String[] done = offset.getOffset().getOrDefault(DONE, OUTSIDE + ":0").split(":", -1);
    return new XaNotes(open, Long.parseLong(done[0]), Integer.parseInt(done[1]));
  }

  /**
   * Adds the transactions that a chunk's backfill has given, and that a reader from the start will
   * not see.
   */
  public static XaNotes of(BinlogOffset start, List<FinishedSnapshotSplitInfo> chunks) {
    XaNotes notes = of(start);
    for (FinishedSnapshotSplitInfo chunk : chunks) {
      for (XaTransaction transaction : of(chunk.getHighWatermark()).open) {
        if (transaction.startsBefore(start)
            && BinlogOrder.compare(start, chunk.getHighWatermark()) <= 0) {
          notes.open.add(transaction);
        }
      }
    }
    return notes;
  }

  public boolean isEmpty() {
    return open.isEmpty() && step == OUTSIDE;
  }

  /** Puts these notes in place of an offset's. */
  public void writeTo(Map<String, ? super String> offset) {
    offset.keySet().removeIf(key -> key.startsWith(OPEN) || key.equals(DONE));
    open.forEach(each -> offset.put(OPEN + each.id, each.file + ":" + each.position));
    if (step != OUTSIDE) {
      // Debezium would skip that many rows of the transaction's first event.
      offset.remove(BinlogOffset.ROWS_TO_SKIP_OFFSET_KEY);
      offset.put(DONE, step + ":" + changes);
    }
  }
}
