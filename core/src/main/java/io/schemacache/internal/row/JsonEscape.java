package io.schemacache.internal.row;

import java.util.Locale;
import java.util.stream.IntStream;

/** How JSON spells a character that is escaped, as Jackson and Fastjson write it. */
public final class JsonEscape {
  private static final String SHORT = "\"\\\b\t\n\f\r";
  private static final String LETTERS = "\"\\btnfr";
  private static final String[] ASCII =
      IntStream.range(0, 128).mapToObj(JsonEscape::spell).toArray(String[]::new);

  private JsonEscape() {}

  public static String of(char character) {
    return character < ASCII.length ? ASCII[character] : spell(character);
  }

  private static String spell(int character) {
    int known = SHORT.indexOf(character);
    return known >= 0
        ? "\\" + LETTERS.charAt(known)
        : "\\u" + Integer.toHexString(0x10000 | character).substring(1).toUpperCase(Locale.ROOT);
  }
}
