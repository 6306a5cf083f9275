package io.schemacache.internal.output.event.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.row.ConvertedValueWriter;
import io.schemacache.internal.row.RowBuffer;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.runtime.serializer.data.writer.BinaryRecordDataWriter;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What an encoder keeps from one row to the next. No event shows that, so fields are read. */
class ScratchSpaceTest {
  private final RowBuffer out = new RowBuffer();
  private final ConvertedValueWriter converted = new ConvertedValueWriter();

  @Test
  void theRowBufferStaysUnderOneMebibyte() throws Exception {
    for (int size = 1_000; size < 4 << 20; size += size / 3) {
      out.start(2);
      out.appendBytes(new byte[size]);
      out.appendBytes(ByteBuffer.allocate(size));
      out.finish();

      assertThat(Fields.read(out, "bytes", byte[].class).length).isLessThan(1 << 20);
    }
  }

  @Test
  void theBufferGrowsForManySlotsAndForWideDecimals() {
    out.start(2_000);
    out.setSlot(1_999, 42);
    for (int i = 0; i < 1_999; i++) {
      out.setSlot(i, out.appendWideDecimal(i));
    }
    BinaryRecordData row = out.finishRecord(2_000);

    assertThat(row.getDecimal(1_998, 20, 0).toBigDecimal()).isEqualTo("1998");
    assertThat(row.getLong(1_999)).isEqualTo(42);
  }

  @Test
  void aShortValueStaysInItsSlotWhenTheBufferIsFull() {
    out.start(3);
    out.setSlot(0, out.appendBytes(new byte[(512 << 10) - 32]));
    out.setSlot(1, out.appendString("1234567"));
    out.setSlot(2, out.appendString("12345678"));
    BinaryRecordData row = out.finishRecord(3);

    assertThat(row.getSizeInBytes()).isEqualTo((512 << 10) + 8);
    assertThat(row.getString(1)).hasToString("1234567");
    assertThat(row.getString(2)).hasToString("12345678");
  }

  @ParameterizedTest
  @CsvSource({"60000", "66000", "4000000"})
  void aLargeConvertedValueIsLetGo(int size) throws Exception {
    out.start(1);
    out.setSlot(0, appendConverted("x".repeat(size)));

    assertThat(out.finishRecord(1).getString(0).toBytes()).hasSize(size);
    assertThat(Fields.read(converted, "writer", BinaryRecordDataWriter.class).getSegments().size())
        .isLessThanOrEqualTo(64 << 10);
  }

  @Test
  void convertedValuesThatWaitForTheRowDoNotOverwriteEachOther() {
    out.start(3);
    out.setSlot(0, out.appendBytes(new byte[(512 << 10) - 32]));
    out.setSlot(1, appendConverted("the first value"));
    out.setSlot(2, appendConverted("the other value"));
    BinaryRecordData row = out.finishRecord(3);

    assertThat(row.getString(1)).hasToString("the first value");
    assertThat(row.getString(2)).hasToString("the other value");
  }

  static List<Function<ByteBuffer, Object>> containers() {
    Schema struct = SchemaBuilder.struct().field("c", Schema.BYTES_SCHEMA).build();
    return List.of(
        buffer -> new Struct(struct).put("c", buffer),
        buffer -> new Object[] {buffer},
        buffer -> List.of(buffer),
        buffer -> Map.of(buffer, 1),
        buffer -> Map.of(1, buffer));
  }

  @ParameterizedTest
  @MethodSource("containers")
  void aBufferInsideAValueIsRewound(Function<ByteBuffer, Object> container) {
    BufferReads reads = new BufferReads();
    ByteBuffer buffer = ByteBuffer.allocate(4).position(1);
    reads.note(container.apply(buffer));
    buffer.position(4);

    reads.undo();

    assertThat(buffer.position()).isOne();
  }

  @ParameterizedTest
  @CsvSource({"4096, true", "4097, false"})
  void aLongListOfReadsIsLetGo(int buffers, boolean kept) throws Exception {
    BufferReads reads = new BufferReads();
    reads.note(Collections.nCopies(buffers, ByteBuffer.allocate(1)));
    Object list = Fields.read(reads, "reads", Object.class);

    reads.forget();

    assertThat(Fields.read(reads, "reads", Object.class) == list).isEqualTo(kept);
  }

  private long appendConverted(String text) {
    BinaryStringData value = BinaryStringData.fromString(text);
    value.ensureMaterialized();
    return converted.append(out, value, DataTypes.STRING());
  }
}
