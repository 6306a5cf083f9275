package io.schemacache.internal;

import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.runtime.serializer.data.writer.BinaryRecordDataWriter;
import org.apache.flink.cdc.runtime.serializer.data.writer.BinaryWriter;

/**
 * Writes what a delegate's converter returned. Those classes vary with the release and the
 * override, so Flink CDC's own writer makes a one-column row of the value, which is spliced in.
 */
final class ConvertedValueWriter {
  private final BinaryRecordData single = new BinaryRecordData(1);
  private BinaryRecordDataWriter writer = new BinaryRecordDataWriter(single);

  /** Appends a non-null scalar, and returns its slot. */
  long append(RowBuffer out, Object value, DataType type) {
    if (value instanceof BinaryStringData && type.getTypeRoot() == DataTypeRoot.VARCHAR) {
      BinaryStringData text = (BinaryStringData) value;
      if (text.getBinarySection() == null) {
        return out.appendString(text.getJavaObject());
      }
    }
    writer.setNullAt(0); // Zeroes the slot, which a narrow number only partly overwrites.
    writer.reset();
    BinaryWriter.write(writer, 0, value, type, null);
    writer.complete();
    return out.appendColumnOf(single);
  }

  void trim() {
    if (writer.getSegments().size() > RowBuffer.RETAINED_BYTES) {
      writer = new BinaryRecordDataWriter(single);
    }
  }
}
