package io.schemacache.internal.row;

import java.util.Arrays;

/** The text of one record while it is written. For one thread. */
public final class JsonBuffer {
  /** A larger buffer is let go, so that one large row does not stay on the heap. */
  private static final int KEPT_CHARACTERS = 128 << 10;

  /** Of a long, with its sign. */
  private static final int MOST_DIGITS = 20;

  private char[] buffer = new char[0];
  private int length;

  public int length() {
    return length;
  }

  public void clear() {
    length = 0;

    buffer = buffer.length > KEPT_CHARACTERS ? new char[0] : buffer;
  }

  @Override
  public String toString() {
    return new String(buffer, 0, length);
  }

  public JsonBuffer put(char character) {
    room(1)[length++] = character;
    return this;
  }

  public JsonBuffer put(char[] characters) {
    System.arraycopy(characters, 0, room(characters.length), length, characters.length);
    length += characters.length;
    return this;
  }

  public JsonBuffer put(String plain) {
    plain.getChars(0, plain.length(), room(plain.length()), length);
    length += plain.length();
    return this;
  }

  /** Appends a number as {@link Long#toString} gives it. */
  public void digits(long number) {
    char[] target = room(MOST_DIGITS);
    int end = length + MOST_DIGITS;
    int at = end;
    // Counted below zero, where the least long has room too.
    long rest = number < 0 ? number : -number;
    do {
      long higher = rest / 10;
      target[--at] = (char) ('0' + higher * 10 - rest);
      rest = higher;
    } while (rest != 0);
    if (number < 0) {
      target[--at] = '-';
    }
    repeat(at, end);
  }

  /** Appends a part of the text so far. */
  public void repeat(int from, int to) {
    char[] target = room(to - from);
    System.arraycopy(target, from, target, length, to - from);
    length += to - from;
  }

  /** Quotes as Jackson does when it writes UTF-8: it also escapes each half of a surrogate pair. */
  public JsonBuffer quote(String text) {
    int start = put('"').length;
    char[] copied = put(text).buffer;
    for (int i = start, end = length; i < end; i++) {
      if (needsEscape(copied[i])) {
        length = i;
        escape(text, i - start);
        break;
      }
    }
    return put('"');
  }

  private void escape(String text, int from) {
    for (int i = from; i < text.length(); i++) {
      char next = text.charAt(i);
      if (needsEscape(next)) {
        put(JsonEscape.of(next));
      } else {
        put(next);
      }
    }
  }

  private static boolean needsEscape(char next) {
    return next < ' ' || next == '"' || next == '\\' || Character.isSurrogate(next);
  }

  private char[] room(int more) {
    if (more > buffer.length - length) {
      buffer = Arrays.copyOf(buffer, Math.max(Math.addExact(length, more), 2 * length));
    }
    return buffer;
  }
}
