package io.schemacache.internal.row;

import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.core.memory.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Reads the slots of a binary row of Flink CDC's. {@link RowBuffer} draws the layout. */
public final class RowView {
  /** The row starts this array, which must not be changed. */
  public final byte[] bytes;

  public final MemorySegment words;
  private final int firstSlot;

  public RowView(RecordData record) {
    BinaryRecordData row = (BinaryRecordData) record;
    MemorySegment[] parts = row.getSegments();
    boolean startsItsArray = parts.length == 1 && row.getOffset() == 0 && !parts[0].isOffHeap();
    this.words = startsItsArray ? parts[0] : row.copy().getSegments()[0];
    this.bytes = words.getArray();
    this.firstSlot = BinaryRecordData.calculateBitSetWidthInBytes(row.getArity());
  }

  public boolean isNull(int column) {
    return (bytes[1 + (column >>> 3)] & (1 << (column & 7))) != 0;
  }

  public long slot(int column) {
    return words.getLong(firstSlot + 8 * column);
  }

  /** Returns where a slot's value lies. {@code start} is 0, or where the slot's array starts. */
  public static int offset(int start, long slot) {
    return start + (int) (slot >>> 32);
  }

  /** Returns the number of bytes of a string, a binary value or a wide decimal. */
  public static int length(long slot) {
    return slot < 0 ? (int) (slot >>> 56) & 0x7F : (int) slot;
  }

  /** Returns a copy of those bytes. */
  public byte[] bytesOf(int start, long slot) {
    byte[] value = new byte[length(slot)];
    if (slot >= 0) {
      words.get(offset(start, slot), value);
    }
    for (int i = 0; slot < 0 && i < value.length; i++) {
      value[i] = (byte) (slot >>> (8 * i));
    }
    return value;
  }

  /** Whether another row of the same type has the same value in a column. */
  public boolean agrees(RowView other, int column, Extent extent) {
    if (isNull(column) || other.isNull(column)) {
      return isNull(column) == other.isNull(column);
    }
    long slot = slot(column);
    long theirs = other.slot(column);
    int size = extent.size(slot);
    if (size == 0 || theirs < 0) {
      return slot == theirs;
    }
    return (int) slot == (int) theirs
        && words.equalTo(other.words, offset(0, slot), offset(0, theirs), size);
  }

  /** Returns a binary row's bytes, and 0 for any other. */
  public static long sizeOf(@Nullable RecordData row) {
    return row instanceof BinaryRecordData ? ((BinaryRecordData) row).getSizeInBytes() : 0;
  }
}
