package io.schemacache.internal.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;

/** Scratch space in which one binary row at a time is assembled. For one thread at a time. */
public final class RowBuffer {
  /*
   * The layout of Flink CDC's BinaryRecordData and of Flink's BinaryRowData, in 8-byte
   * little-endian words:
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
   *
   * A value that would grow the buffer beyond its limit is only noted, and later copied straight
   * into the finished row. So a large row is allocated once, and the buffer never has to shrink.
   */

  private static final int HEADER_BITS = 8;
  private static final int INITIAL_BYTES = 4096;
  private static final int LIMIT_BYTES = 512 << 10;
  private static final int MAX_INLINE_BYTES = 7;

  /** A value that belongs at a position of the buffer. */
  private static final class Deferred {
    final int position;
    final ByteBuffer value;

    Deferred(int position, ByteBuffer value) {
      this.position = position;
      this.value = value;
    }
  }

  private final List<Deferred> deferred = new ArrayList<>();
  private MemorySegment words = MemorySegmentFactory.wrap(new byte[INITIAL_BYTES]);
  private byte[] bytes = words.getArray();
  private int firstSlot;
  private int cursor;
  private int deferredBytes;

  public void start(int columns) {
    firstSlot = (HEADER_BITS + columns + 63) / 64 * 8;
    cursor = 0;
    reserve(firstSlot + 8 * columns);
    cursor = firstSlot + 8 * columns;
    for (int i = 0; i < firstSlot; i += 8) {
      words.putLong(i, 0);
    }
  }

  /** Sets the header byte, which is 0 at the start. */
  public void setHeader(byte header) {
    bytes[0] = header;
  }

  public void setSlot(int column, long slot) {
    words.putLong(firstSlot + 8 * column, slot);
  }

  /** Sets the column's null bit, and returns the slot of a NULL. */
  public long markNull(int column) {
    int bit = column + HEADER_BITS;
    bytes[bit >>> 3] |= (byte) (1 << (bit & 7));
    return 0;
  }

  public boolean isNull(int column) {
    return (bytes[(column + HEADER_BITS) >>> 3] & (1 << ((column + HEADER_BITS) & 7))) != 0;
  }

  public long appendTimestamp(long epochMillis, int nanoOfMillisecond) {
    reserve(8);
    words.putLong(cursor, epochMillis);
    return advance(8, nanoOfMillisecond);
  }

  /** Rounds as Flink does, and gives NULL for a value with too many digits. */
  public long appendDecimal(int column, BigDecimal value, int precision, int scale) {
    BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
    int digits = rounded.precision();
    if (digits > precision) {
      return markNull(column);
    }
    if (!DecimalData.isCompact(digits)) {
      return appendWideDecimal(rounded.unscaledValue());
    }
    // Unlike unscaledValue(), this makes no BigInteger.
    long unscaled = rounded.scaleByPowerOfTen(scale).longValue();
    return DecimalData.isCompact(precision) ? unscaled : appendWideDecimal(unscaled);
  }

  /** Appends the shortest big-endian two's complement form, as {@link BigInteger} gives it. */
  public long appendWideDecimal(long unscaled) {
    int length = (72 - Long.numberOfLeadingZeros(unscaled ^ (unscaled >> 63))) >>> 3;
    reserve(16);
    words.putLong(cursor, Long.reverseBytes(unscaled << (64 - 8 * length)));
    words.putLong(cursor + 8, 0);
    return advance(16, length);
  }

  public long appendWideDecimal(BigInteger unscaled) {
    byte[] digits = unscaled.toByteArray();
    return appendWords(Arrays.copyOf(digits, 16), 0, 16, digits.length);
  }

  public long appendString(String text) {
    return appendBytes(text.getBytes(UTF_8));
  }

  /** The array must not change until the row is finished. */
  public long appendBytes(byte[] value) {
    if (!hasRoomFor(value.length)) {
      return defer(ByteBuffer.wrap(value), value.length);
    }
    reserve(value.length);
    System.arraycopy(value, 0, bytes, cursor, value.length);
    return seal(value.length);
  }

  /** Appends the remaining bytes, and consumes them. */
  public long appendBytes(ByteBuffer value) {
    int length = value.remaining();
    if (!hasRoomFor(length)) {
      long slot = defer(value.slice(), length);
      value.position(value.limit());
      return slot;
    }
    reserve(length);
    value.get(bytes, cursor, length);
    return seal(length);
  }

  /**
   * Appends a piece of another row's variable part.
   *
   * @param size a multiple of 8
   * @param low the lower half of the slot
   */
  public long appendWords(byte[] row, int offset, int size, int low) {
    if (!hasRoomFor(size)) {
      return defer(ByteBuffer.wrap(row, offset, size), low);
    }
    reserve(size);
    System.arraycopy(row, offset, bytes, cursor, size);
    return advance(size, low);
  }

  /** Appends what a slot of another row points to, if anything. That row starts its array. */
  public long repeat(Extent extent, byte[] row, long slot) {
    return extent == Extent.NONE || (extent == Extent.BYTES && slot < 0)
        ? slot
        : appendWords(row, (int) (slot >>> 32), extent.size(slot), (int) slot);
  }

  /** Whether a value of this size would be copied at once. */
  public boolean hasRoomFor(int size) {
    return size <= LIMIT_BYTES - cursor || size <= MAX_INLINE_BYTES;
  }

  /** Returns the row, in memory of its own. */
  public byte[] finish() {
    byte[] finished = deferred.isEmpty() ? Arrays.copyOf(bytes, cursor) : withDeferredValues();
    forget();
    return finished;
  }

  /** The same, as a row of Flink CDC's. */
  public BinaryRecordData finishRecord(int columns) {
    byte[] finished = finish();
    BinaryRecordData row = new BinaryRecordData(columns);
    row.pointTo(MemorySegmentFactory.wrap(finished), 0, finished.length);
    return row;
  }

  /** Lets go of an unfinished row's values. */
  public void forget() {
    deferred.clear();
    deferredBytes = 0;
  }

  private byte[] withDeferredValues() {
    ByteBuffer row = ByteBuffer.allocate(Math.addExact(cursor, deferredBytes));
    int copied = 0;
    for (Deferred next : deferred) {
      row.put(bytes, copied, next.position - copied).put(next.value);
      row.position(toWords(row.position()));
      copied = next.position;
    }
    return row.put(bytes, copied, cursor - copied).array();
  }

  private long defer(ByteBuffer value, int low) {
    long slot = advance(0, low);
    deferredBytes = Math.addExact(deferredBytes, toWords(value.remaining()));
    deferred.add(new Deferred(cursor, value));
    return slot;
  }

  /** Turns the bytes just written at the cursor into a value: inline, or padded where they are. */
  private long seal(int length) {
    if (length <= MAX_INLINE_BYTES) {
      return ((0x80L | length) << 56) | (words.getLong(cursor) & ((1L << (8 * length)) - 1));
    }
    words.putLong(cursor + length, 0);
    return advance(toWords(length), length);
  }

  private long advance(int size, int low) {
    long slot = ((long) (cursor + deferredBytes) << 32) | low;
    cursor += size;
    return slot;
  }

  /** Rounds a number of bytes up to whole words. */
  private static int toWords(int size) {
    return Math.addExact(size, 7) & ~7;
  }

  /** Makes room for {@code size} bytes at the cursor, and for one word of padding after them. */
  private void reserve(int size) {
    if (size > bytes.length - cursor - 8) {
      int length = Math.max(cursor + 8 + size, bytes.length + (bytes.length >> 1));
      words = MemorySegmentFactory.wrap(Arrays.copyOf(bytes, length));
      bytes = words.getArray();
    }
  }
}
