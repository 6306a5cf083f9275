package io.schemacache.internal.row;

import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.runtime.serializer.InternalSerializers;
import org.apache.flink.cdc.runtime.serializer.data.writer.BinaryRecordDataWriter;
import org.apache.flink.cdc.runtime.serializer.data.writer.BinaryWriter;
import org.jspecify.annotations.Nullable;

/**
 * Writes one row with Flink CDC's own writer, slowly. Its generator of rows would fail on an array
 * in 3.2.
 */
public final class StockWriter {
  private final BinaryRecordData row;
  private final BinaryRecordDataWriter writer;

  public StockWriter(int columns) {
    this.row = new BinaryRecordData(columns);
    this.writer = new BinaryRecordDataWriter(row);
  }

  /** Takes the columns in their order. */
  public void write(int column, DataType type, @Nullable Object value) {
    if (value == null) {
      writer.setNullAt(column);
    } else {
      BinaryWriter.write(writer, column, value, type, InternalSerializers.create(type));
    }
  }

  public BinaryRecordData finish() {
    writer.complete();
    return row.copy();
  }
}
