package io.schemacache.pipeline.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.schemacache.internal.row.JsonEscape;
import io.schemacache.internal.row.RowView;
import java.util.Arrays;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;

/** The UTF-8 of one message while it is written. For one thread. */
public final class JsonBytes {
  /** A larger buffer is let go, so that one large row does not stay on the heap. */
  private static final int KEPT_BYTES = 256 << 10;

  private static final int INITIAL_BYTES = 1024;
  private static final long ONES = 0x0101010101010101L;

  private byte[] bytes = new byte[INITIAL_BYTES];
  private MemorySegment words = MemorySegmentFactory.wrap(bytes);
  private int length;

  int length() {
    return length;
  }

  void clear() {
    length = 0;
  }

  /** Returns the message, in memory of its own. */
  byte[] finish() {
    byte[] finished = Arrays.copyOf(bytes, length);
    length = 0;
    if (bytes.length > KEPT_BYTES) {
      resize(INITIAL_BYTES);
    }
    return finished;
  }

  public JsonBytes put(char ascii) {
    room(1)[length++] = (byte) ascii;
    return this;
  }

  JsonBytes put(byte[] part) {
    System.arraycopy(part, 0, room(part.length), length, part.length);
    length += part.length;
    return this;
  }

  public JsonBytes put(String ascii) {
    byte[] target = room(ascii.length());
    for (int i = 0; i < ascii.length(); i++) {
      target[length + i] = (byte) ascii.charAt(i);
    }
    length += ascii.length();
    return this;
  }

  /** Appends a part of the message so far. */
  void repeat(int from, int to) {
    byte[] target = room(to - from);
    System.arraycopy(target, from, target, length, to - from);
    length += to - from;
  }

  void number(long value) {
    if (value == Long.MIN_VALUE) {
      put(Long.toString(value));
      return;
    } else if (value < 0) {
      put('-');
    }
    long size = Math.abs(value);
    int count = 1;
    for (long limit = 10; count < 19 && size >= limit; limit *= 10) {
      count++;
    }
    digits(size, count);
  }

  /** Appends so many digits of a number that is not negative, with leading zeros. */
  JsonBytes digits(long value, int count) {
    byte[] target = room(count);
    long rest = value;
    for (int at = length + count - 1; at >= length; at--) {
      long higher = rest / 10;
      target[at] = (byte) ('0' + rest - higher * 10);
      rest = higher;
    }
    length += count;
    return this;
  }

  /** Quotes a row's string. Plain ASCII is copied by the word, which its padding allows. */
  void quote(RowView row, int start, long slot, Escapes escapes) {
    int size = RowView.length(slot);
    int from = RowView.offset(start, slot);
    byte[] target = room(size + 10);
    for (int i = 0; i < size; i += 8) {
      long word = slot < 0 ? slot : row.words.getLong(from + i);
      long special = special(word);
      if ((size - i < 8 ? special << (64 - 8 * (size - i)) : special) != 0) {
        quote(new String(row.bytesOf(start, slot), UTF_8), escapes);
        return;
      }
      words.putLong(length + 1 + i, word);
    }
    target[length] = '"';
    target[length + size + 1] = '"';
    length += size + 2;
  }

  /**
   * Sets the top bit of the first byte that is a control, a quote, a backslash or above 126, and of
   * none before it.
   */
  private static long special(long word) {
    return (word
            | (word + ONES)
            | (word - ONES * ' ')
            | ((word ^ (ONES * '"')) - ONES)
            | ((word ^ (ONES * '\\')) - ONES))
        & (ONES << 7);
  }

  JsonBytes quote(String text, Escapes escapes) {
    put('"');
    int plain = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (escapes.covers(next)) {
        put(text.substring(plain, i).getBytes(UTF_8)).put(JsonEscape.of(next).getBytes(UTF_8));
        plain = i + 1;
      }
    }
    return put(text.substring(plain).getBytes(UTF_8)).put('"');
  }

  private byte[] room(int more) {
    if (more > bytes.length - length) {
      resize(Math.max(Math.addExact(length, more), bytes.length + (bytes.length >> 1)));
    }
    return bytes;
  }

  private void resize(int size) {
    bytes = Arrays.copyOf(bytes, size);
    words = MemorySegmentFactory.wrap(bytes);
  }
}
