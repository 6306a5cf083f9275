package io.schemacache.internal;

import java.time.LocalDate;
import java.time.Month;

/**
 * Parses Debezium's canonical form of a zoned timestamp, {@code 2024-02-29T12:34:56[.123456789]Z}.
 *
 * <p>Every Flink CDC release reads that form alike. Their parsers disagree on others, such as a
 * leap second, so those are refused here. A text is canonical if both methods accept it.
 */
public final class UtcTimestamps {
  /** What either method returns for a text that is not canonical. */
  public static final int REFUSED = Integer.MIN_VALUE;

  private static final int FRACTION_START = 20;
  private static final int[] NANOS_PER_UNIT = {
    0, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1
  };

  private UtcTimestamps() {}

  /** Returns the epoch second times 1,000, which is never {@link #REFUSED} for a canonical text. */
  public static long wholeSecondMillis(String text) {
    if (text.length() < FRACTION_START
        || text.charAt(4) != '-'
        || text.charAt(7) != '-'
        || text.charAt(10) != 'T'
        || text.charAt(13) != ':'
        || text.charAt(16) != ':') {
      return REFUSED;
    }
    int century = twoDigits(text, 0);
    int yearOfCentury = twoDigits(text, 2);
    int month = twoDigits(text, 5);
    int day = twoDigits(text, 8);
    int hour = twoDigits(text, 11);
    int minute = twoDigits(text, 14);
    int second = twoDigits(text, 17);
    if ((century | yearOfCentury | (month - 1) | (day - 1) | hour | minute | second) < 0
        || month > 12
        || hour > 23
        || minute > 59
        || second > 59) {
      return REFUSED;
    }
    int year = century * 100 + yearOfCentury;
    if (day > Month.of(month).length(java.time.Year.isLeap(year))) {
      return REFUSED;
    }
    long epochDay = LocalDate.of(year, month, day).toEpochDay();
    return (epochDay * 86_400 + hour * 3600L + minute * 60L + second) * 1000;
  }

  /** Returns the fraction of the second, in nanoseconds. */
  public static int nanoOfSecond(String text) {
    int end = text.length() - 1;
    if (end < FRACTION_START - 1 || text.charAt(end) != 'Z') {
      return REFUSED;
    }
    if (end == FRACTION_START - 1) {
      return 0;
    }
    int digits = end - FRACTION_START;
    if (digits < 1 || digits > 9 || text.charAt(FRACTION_START - 1) != '.') {
      return REFUSED;
    }
    int fraction = 0;
    for (int i = FRACTION_START; i < end; i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return REFUSED;
      }
      fraction = fraction * 10 + digit;
    }
    return fraction * NANOS_PER_UNIT[digits];
  }

  /** Whether both methods accept the text. */
  public static boolean isCanonical(String text) {
    return wholeSecondMillis(text) != REFUSED && nanoOfSecond(text) != REFUSED;
  }

  /** Returns -1 unless both characters are ASCII digits. */
  private static int twoDigits(String text, int at) {
    int tens = text.charAt(at) - '0';
    int ones = text.charAt(at + 1) - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
  }
}
