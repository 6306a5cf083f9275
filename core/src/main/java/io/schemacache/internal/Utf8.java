package io.schemacache.internal;

import java.util.Arrays;
import org.apache.flink.core.memory.MemorySegment;

/** Encodes text as {@link String#getBytes} does for UTF-8, with no temporary array. */
final class Utf8 {
  static final int MAX_BYTES_PER_CHAR = 3;

  /** Beyond this, the JDK's vectorised encoder is worth its temporary array. */
  static final int MAX_CHARS = 256;

  private static final long BEYOND_ASCII = 0xFF80FF80FF80FF80L;

  /** Holds only ASCII between calls, so that a block may run past the end of the text. */
  private final char[] chars = new char[MAX_CHARS + 8];

  /**
   * Writes {@code text} at {@code start}, and returns its length in bytes. There must be room for
   * the worst case and one more word, which may be left with garbage.
   */
  int encode(String text, MemorySegment out, int start) {
    int length = text.length();
    text.getChars(0, length, chars, 0);
    return packAscii(chars, length, out, start)
        ? length
        : encodeBeyondAscii(length, out.getArray(), start);
  }

  /** Takes eight characters at a time: on short text, a loop per character is mostly overhead. */
  private static boolean packAscii(char[] text, int length, MemorySegment out, int start) {
    long seen = 0;
    int i = 0;
    do {
      long even = everyOther(text, i);
      long odd = everyOther(text, i + 1);
      seen |= even | odd;
      out.putLong(start + i, even | (odd << 8));
      i += 8;
    } while (i < length);
    return (seen & BEYOND_ASCII) == 0;
  }

  private static long everyOther(char[] text, int i) {
    return text[i]
        | ((long) text[i + 2] << 16)
        | ((long) text[i + 4] << 32)
        | ((long) text[i + 6] << 48);
  }

  private int encodeBeyondAscii(int length, byte[] out, int start) {
    int at = start;
    for (int i = 0; i < length; i++) {
      char c = chars[i];
      if (c < 0x80) {
        out[at++] = (byte) c;
      } else if (c < 0x800) {
        out[at++] = (byte) (0xC0 | (c >> 6));
        out[at++] = continuation(c);
      } else if (!Character.isSurrogate(c)) {
        out[at++] = (byte) (0xE0 | (c >> 12));
        out[at++] = continuation(c >> 6);
        out[at++] = continuation(c);
      } else if (i + 1 < length && Character.isSurrogatePair(c, chars[i + 1])) {
        int codePoint = Character.toCodePoint(c, chars[++i]);
        out[at++] = (byte) (0xF0 | (codePoint >> 18));
        out[at++] = continuation(codePoint >> 12);
        out[at++] = continuation(codePoint >> 6);
        out[at++] = continuation(codePoint);
      } else {
        out[at++] = '?';
      }
    }
    Arrays.fill(chars, 0, length, '\0');
    return at - start;
  }

  private static byte continuation(int bits) {
    return (byte) (0x80 | (bits & 0x3F));
  }
}
