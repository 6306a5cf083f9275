package io.schemacache.testkit;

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

  public static String describe(Event event) {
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
