package io.schemacache.internal;

/** Encodes text as {@link String#getBytes} does for UTF-8, with no temporary array. */
final class Utf8 {
  static final int MAX_BYTES_PER_CHAR = 3;

  /** Beyond this, the JDK's vectorised encoder is worth its temporary array. */
  static final int MAX_CHARS = 256;

  private Utf8() {}

  /** Writes {@code text} at {@code start}, and returns the end. The worst case must fit. */
  static int encode(String text, byte[] out, int start) {
    int length = text.length();
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      if (c >= 0x80) {
        return encodeRest(text, i, out, start + i);
      }
      out[start + i] = (byte) c;
    }
    return start + length;
  }

  private static int encodeRest(String text, int from, byte[] out, int start) {
    int at = start;
    int length = text.length();
    for (int i = from; i < length; i++) {
      char c = text.charAt(i);
      if (c < 0x80) {
        out[at++] = (byte) c;
      } else if (c < 0x800) {
        out[at++] = (byte) (0xC0 | (c >> 6));
        out[at++] = continuation(c);
      } else if (!Character.isSurrogate(c)) {
        out[at++] = (byte) (0xE0 | (c >> 12));
        out[at++] = continuation(c >> 6);
        out[at++] = continuation(c);
      } else if (i + 1 < length && Character.isSurrogatePair(c, text.charAt(i + 1))) {
        int codePoint = Character.toCodePoint(c, text.charAt(++i));
        out[at++] = (byte) (0xF0 | (codePoint >> 18));
        out[at++] = continuation(codePoint >> 12);
        out[at++] = continuation(codePoint >> 6);
        out[at++] = continuation(codePoint);
      } else {
        out[at++] = '?';
      }
    }
    return at;
  }

  private static byte continuation(int bits) {
    return (byte) (0x80 | (bits & 0x3F));
  }
}
