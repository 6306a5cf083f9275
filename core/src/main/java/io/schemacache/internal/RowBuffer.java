package io.schemacache.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;

/** Scratch space in which one binary row at a time is assembled. */
final class RowBuffer {
  /*
   * The layout of a BinaryRecordData, in 8-byte little-endian words:
   *
   *   | header byte, null bits | slot 0 | slot 1 | ... | variable part, in column order |
   *
   *   number, NULL            slot: the value, zero-extended; 0 for NULL
   *   up to 7 bytes           slot: (0x80 | length) << 56 | the bytes
   *   8 bytes or more         slot: offset << 32 | length    variable: the bytes, padded to a word
   *   decimal of 19+ digits   slot: offset << 32 | length    variable: 16 bytes, big-endian first
   *   timestamp               slot: offset << 32 | nanos     variable: epoch milliseconds
   *
   * Rows compare by bytes and this buffer is reused, so every write covers whole words. Methods
   * that append to the variable part return the slot. On a big-endian machine the self-check fails.
   */

  private static final int INITIAL_BYTES = 4096;

  /** A buffer that one large row has grown beyond this is let go. */
  static final int RETAINED_BYTES = 1 << 20;

  private static final int MAX_INLINE_BYTES = 7;

  private final Utf8 utf8 = new Utf8();
  private byte[] bytes = new byte[INITIAL_BYTES];
  private MemorySegment words = MemorySegmentFactory.wrap(bytes);
  private int arity;
  private int firstSlot;
  private int cursor;

  void start(int columns) {
    arity = columns;
    firstSlot = BinaryRecordData.calculateBitSetWidthInBytes(columns);
    cursor = 0;
    reserve(firstSlot + 8 * columns);
    cursor = firstSlot + 8 * columns;
    for (int i = 0; i < firstSlot; i += 8) {
      words.putLong(i, 0);
    }
  }

  void setSlot(int column, long slot) {
    words.putLong(firstSlot + 8 * column, slot);
  }

  /** Sets the column's null bit, and returns the slot of a NULL. */
  long markNull(int column) {
    int bit = column + BinaryRecordData.HEADER_SIZE_IN_BITS;
    bytes[bit >>> 3] |= (byte) (1 << (bit & 7));
    return 0;
  }

  long appendTimestamp(long epochMillis, int nanoOfMillisecond) {
    reserve(8);
    words.putLong(cursor, epochMillis);
    return advance(8, nanoOfMillisecond);
  }

  /** Appends the shortest big-endian two's complement form, as {@link BigInteger} gives it. */
  long appendWideDecimal(long unscaled) {
    int length = (72 - Long.numberOfLeadingZeros(unscaled ^ (unscaled >> 63))) >>> 3;
    reserve(16);
    words.putLong(cursor, Long.reverseBytes(unscaled << (64 - 8 * length)));
    words.putLong(cursor + 8, 0);
    return advance(16, length);
  }

  long appendWideDecimal(BigInteger unscaled) {
    byte[] digits = unscaled.toByteArray();
    reserve(16);
    words.putLong(cursor, 0);
    words.putLong(cursor + 8, 0);
    System.arraycopy(digits, 0, bytes, cursor, digits.length);
    return advance(16, digits.length);
  }

  long appendString(String text) {
    if (text.length() > Utf8.MAX_CHARS) {
      return appendBytes(text.getBytes(UTF_8));
    }
    reserve(text.length() * Utf8.MAX_BYTES_PER_CHAR);
    return seal(utf8.encode(text, words, cursor));
  }

  long appendBytes(byte[] value) {
    reserve(value.length);
    System.arraycopy(value, 0, bytes, cursor, value.length);
    return seal(value.length);
  }

  /** Appends the remaining bytes, and leaves the buffer's position alone. */
  @SuppressWarnings("ByteBufferBackingArray") // Guarded by hasArray, with the offset applied.
  long appendBytes(ByteBuffer value) {
    int length = value.remaining();
    reserve(length);
    if (value.hasArray()) {
      System.arraycopy(
          value.array(), value.arrayOffset() + value.position(), bytes, cursor, length);
    } else {
      value.duplicate().get(bytes, cursor, length);
    }
    return seal(length);
  }

  /** Appends the only column of another row, which must not be NULL. */
  long appendColumnOf(BinaryRecordData single) {
    MemorySegment source = single.getSegments()[0];
    int fixed = single.getFixedLengthPartSize();
    long slot = source.getLong(fixed - 8);
    int length = single.getSizeInBytes() - fixed;
    if (length == 0) {
      return slot;
    }
    reserve(length);
    source.get(fixed, bytes, cursor, length);
    return advance(length, (int) slot);
  }

  /** Returns the row, in memory of its own. */
  BinaryRecordData finish() {
    BinaryRecordData row = new BinaryRecordData(arity);
    row.pointTo(MemorySegmentFactory.wrap(Arrays.copyOf(bytes, cursor)), 0, cursor);
    return row;
  }

  void trim() {
    if (bytes.length > RETAINED_BYTES) {
      use(new byte[INITIAL_BYTES]);
    }
  }

  /** Turns the bytes just written at the cursor into a value: inline, or padded where they are. */
  private long seal(int length) {
    if (length <= MAX_INLINE_BYTES) {
      return ((0x80L | length) << 56) | (words.getLong(cursor) & ((1L << (8 * length)) - 1));
    }
    words.putLong(cursor + length, 0);
    return advance((length + 7) & ~7, length);
  }

  private long advance(int size, int low) {
    long slot = ((long) cursor << 32) | low;
    cursor += size;
    return slot;
  }

  /** Makes room for {@code size} bytes at the cursor, and for one word of padding after them. */
  private void reserve(int size) {
    if (size > bytes.length - cursor - 8) {
      int needed = Math.addExact(cursor + 8, size);
      use(Arrays.copyOf(bytes, Math.max(needed, bytes.length + (bytes.length >> 1))));
    }
  }

  private void use(byte[] array) {
    bytes = array;
    words = MemorySegmentFactory.wrap(array);
  }
}
