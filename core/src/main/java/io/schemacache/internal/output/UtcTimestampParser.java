package io.schemacache.internal.output;

import java.time.LocalDate;

/**
 * Parses Debezium's canonical form of a zoned timestamp, {@code 2024-02-29T12:34:56[.123456789]Z}.
 *
 * <p>Every Flink CDC release reads that form alike. Their parsers disagree on others, such as a
 * leap second, so those are refused here. For one thread at a time.
 */
public final class UtcTimestampParser {
  private static final int SECONDS_END = 19;
  private static final int MAX_LENGTH = 30;
  private static final int[] NANOS_PER_UNIT = {
    0, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1
  };

  private final char[] chars = new char[MAX_LENGTH];
  private long epochSecond;
  private int nanoOfSecond;

  /** Returns whether the text is canonical. If so, the getters describe it until the next call. */
  public boolean parse(String text) {
    int length = text.length();
    if (length <= SECONDS_END || length > MAX_LENGTH) {
      return false;
    }
    text.getChars(0, length, chars, 0);
    return chars[length - 1] == 'Z' && parseSeconds(chars) && parseFraction(chars, length - 1);
  }

  public long epochSecond() {
    return epochSecond;
  }

  public int nanoOfSecond() {
    return nanoOfSecond;
  }

  private boolean parseSeconds(char[] text) {
    int second = twoDigits(text, 17);
    int minute = twoDigits(text, 14);
    int hour = twoDigits(text, 11);
    int day = twoDigits(text, 8);
    int month = twoDigits(text, 5);
    int yearOfCentury = twoDigits(text, 2);
    int century = twoDigits(text, 0);
    if (text[4] != '-'
        || text[7] != '-'
        || text[10] != 'T'
        || text[13] != ':'
        || text[16] != ':'
        || (century | yearOfCentury | (month - 1) | (day - 1) | hour | minute | second) < 0
        || month > 12
        || hour > 23
        || minute > 59
        || second > 59) {
      return false;
    }
    LocalDate first = LocalDate.of(century * 100 + yearOfCentury, month, 1);
    epochSecond = (first.toEpochDay() + day - 1) * 86_400L + hour * 3600L + minute * 60L + second;
    return day <= 28 || day <= first.lengthOfMonth();
  }

  private boolean parseFraction(char[] text, int end) {
    int fraction = 0;
    int invalid = 0;
    for (int i = SECONDS_END + 1; i < end; i++) {
      int digit = text[i] - '0';
      invalid |= digit | (9 - digit);
      fraction = fraction * 10 + digit;
    }
    int digits = Math.max(0, end - SECONDS_END - 1);
    nanoOfSecond = fraction * NANOS_PER_UNIT[digits];
    return end == SECONDS_END || (digits > 0 && text[SECONDS_END] == '.' && invalid >= 0);
  }

  /** Returns a negative number unless both characters are ASCII digits. */
  private static int twoDigits(char[] text, int at) {
    int tens = text[at] - '0';
    int ones = text[at + 1] - '0';
    return (tens * 10 + ones) | ((tens | ones | (9 - tens) | (9 - ones)) >> 31);
  }
}
