package io.schemacache.testkit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.data.binary.BinarySegmentUtils;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;

/** Describes events down to their bytes, without relying on any release's {@code equals}. */
public final class Events {
  private Events() {}

  public static List<String> describe(List<? extends Event> events) {
    return events.stream().map(Events::describe).toList();
  }

  /**
   * Sorts the events up to the snapshot's last row, since each job emits a chunk in its own order.
   */
  public static List<String> describe(List<? extends Event> events, int snapshotRows) {
    int end = 0;
    for (int rows = 0; rows < snapshotRows; end++) {
      rows += events.get(end) instanceof DataChangeEvent ? 1 : 0;
    }
    List<String> described = new ArrayList<>(describe(events));
    Collections.sort(described.subList(0, end));
    return described;
  }

  private static String describe(Event event) {
    if (event instanceof DataChangeEvent change) {
      return change.op()
          + " "
          + change.tableId()
          + " "
          + change.meta()
          + " "
          + hex(change.before())
          + " "
          + hex(change.after());
    }
    return event.toString();
  }

  private static String hex(RecordData data) {
    if (data == null) {
      return "-";
    }
    BinaryRecordData row = (BinaryRecordData) data;
    return row.getArity()
        + ":"
        + HexFormat.of()
            .formatHex(
                BinarySegmentUtils.copyToBytes(
                    row.getSegments(), row.getOffset(), row.getSizeInBytes()));
  }
}
