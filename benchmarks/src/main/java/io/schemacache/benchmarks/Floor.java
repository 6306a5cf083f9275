package io.schemacache.benchmarks;

import io.schemacache.testkit.StandInDeserializer;
import java.util.Collections;
import java.util.List;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The least that any deserializer must do: read each field, and allocate an event of the right
 * size. It converts nothing, so its rows are not valid. It must be given its records in order, in a
 * loop.
 */
final class Floor extends StandInDeserializer {
  private static final long serialVersionUID = 1L;

  private final int[] beforeSizes;
  private final int[] afterSizes;
  private int next;

  Floor(List<DataChangeEvent> stockEvents) {
    beforeSizes = stockEvents.stream().mapToInt(event -> size(event.before())).toArray();
    afterSizes = stockEvents.stream().mapToInt(event -> size(event.after())).toArray();
  }

  @Override
  public List<DataChangeEvent> deserializeDataChangeRecord(SourceRecord record) {
    Struct value = (Struct) record.value();
    RecordData before = read(value.getStruct("before"), beforeSizes[next]);
    RecordData after = read(value.getStruct("after"), afterSizes[next]);
    next = next + 1 == afterSizes.length ? 0 : next + 1;
    return Collections.singletonList(
        DataChangeEvent.updateEvent(getTableId(record), before, after, getMetadata(record)));
  }

  private static @Nullable RecordData read(@Nullable Struct row, int size) {
    if (row == null) {
      return null;
    }
    List<Field> fields = row.schema().fields();
    byte[] bytes = new byte[size];
    for (int i = 0; i < fields.size(); i++) {
      bytes[i] = (byte) (row.get(fields.get(i)) == null ? 1 : 0);
    }
    BinaryRecordData data = new BinaryRecordData(fields.size());
    data.pointTo(MemorySegmentFactory.wrap(bytes), 0, size);
    return data;
  }

  private static int size(@Nullable RecordData row) {
    return row == null ? 0 : ((BinaryRecordData) row).getSizeInBytes();
  }
}
