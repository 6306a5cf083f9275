package io.schemacache.internal.row;

import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.runtime.serializer.InternalSerializers;
import org.apache.flink.cdc.runtime.serializer.data.writer.BinaryRecordDataWriter;
import org.apache.flink.cdc.runtime.serializer.data.writer.BinaryWriter;
import org.apache.flink.core.memory.MemorySegment;

/**
 * Writes what a delegate's converter returned. Those classes vary with the release and the
 * override, so Flink CDC's own writer makes a one-column row of the value, which is spliced in.
 */
public final class ConvertedValueWriter {
  private static final int RETAINED_BYTES = 64 << 10;

  private final BinaryRecordData single = new BinaryRecordData(1);
  private BinaryRecordDataWriter writer = new BinaryRecordDataWriter(single);

  /** Appends a non-null value, and returns its slot. */
  public long append(RowBuffer out, Object value, DataType type) {
    if (value instanceof BinaryStringData && type.is(DataTypeRoot.VARCHAR)) {
      BinaryStringData text = (BinaryStringData) value;
      if (text.getBinarySection() == null) {
        return out.appendString(text.getJavaObject());
      }
    } else if (value instanceof byte[] && type.is(DataTypeRoot.VARBINARY)) {
      return out.appendBytes((byte[]) value);
    }
    writer.setNullAt(0); // Zeroes the slot, which a narrow number only partly overwrites.
    writer.reset();
    // A new serializer, as in stock: a used one leaves old bytes in an array's padding.
    BinaryWriter.write(
        writer,
        0,
        value,
        type,
        type.getChildren().isEmpty() ? null : InternalSerializers.create(type));
    writer.complete();
    return splice(out);
  }

  private long splice(RowBuffer out) {
    MemorySegment row = writer.getSegments();
    int fixed = single.getFixedLengthPartSize();
    long slot = row.getLong(fixed - 8);
    int size = single.getSizeInBytes() - fixed;
    if (size == 0) {
      return slot;
    }
    if (row.size() > RETAINED_BYTES || !out.hasRoomFor(size)) {
      writer = new BinaryRecordDataWriter(single); // The row buffer may keep the old one's array.
    }
    return out.appendWords(row.getArray(), fixed, size, (int) slot);
  }
}
