package io.schemacache.postgres.text;

import io.debezium.data.SpecialValueDecimal;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The plain texts of numbers, dates and times, as the objects that Debezium's decoder makes of
 * them. Each method returns null for any other text.
 */
public final class Cells {
  public static final int DATE_LENGTH = "2024-02-29".length();
  private static final int TIMESTAMP_LENGTH = "2024-02-29 12:34:56".length();

  /** The first whole year of the Gregorian calendar. */
  private static final int FIRST_YEAR = 1583;

  /** As many as always fit a long. */
  private static final int MOST_DIGITS = 18;

  private static final int[] POWERS_OF_TEN = {
    1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000
  };

  private Cells() {}

  public static @Nullable Integer integer(byte[] text, int at, int end) {
    boolean negative = at < end && text[at] == '-';
    long value = digits(text, negative ? at + 1 : at, end);
    return value < 0 || value > Integer.MAX_VALUE
        ? null
        : (Integer) (int) (negative ? -value : value);
  }

  public static @Nullable Long bigInteger(byte[] text, int at, int end) {
    boolean negative = at < end && text[at] == '-';
    long value = digits(text, negative ? at + 1 : at, end);
    return value < 0 ? null : (Long) (negative ? -value : value);
  }

  /** Whether a text is digits with at most one point among them, after a minus or none. */
  public static boolean isNumeral(byte[] text, int at, int end) {
    int first = at < end && text[at] == '-' ? at + 1 : at;
    int points = 0;
    for (int i = first; i < end; i++) {
      if (text[i] == '.') {
        points++;
      } else if (text[i] < '0' || text[i] > '9') {
        return false;
      }
    }
    return points <= 1 && end - first > points;
  }

  public static @Nullable SpecialValueDecimal decimal(byte[] text, int at, int end) {
    if (end - at > MOST_DIGITS || !isNumeral(text, at, end)) {
      return null;
    }
    long unscaled = 0;
    int scale = 0;
    for (int i = at; i < end; i++) {
      if (text[i] == '.') {
        scale = end - i - 1;
      } else if (text[i] != '-') {
        unscaled = 10 * unscaled + text[i] - '0';
      }
    }
    return new SpecialValueDecimal(
        BigDecimal.valueOf(text[at] == '-' ? -unscaled : unscaled, scale));
  }

  /** Reads {@code 2024-02-29}, which the array must hold from {@code at}. */
  public static @Nullable LocalDate date(byte[] text, int at) {
    int year = (int) digits(text, at, at + 4);
    int month = (int) digits(text, at + 5, at + 7);
    int day = (int) digits(text, at + 8, at + 10);
    boolean plain =
        text[at + 4] == '-'
            && text[at + 7] == '-'
            && year >= FIRST_YEAR
            && month >= 1
            && month <= 12
            && day >= 1;
    return plain && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)))
        ? LocalDate.of(year, month, day)
        : null;
  }

  public static @Nullable Instant timestamp(byte[] text, int at, int end) {
    LocalDateTime time = dateTime(text, at, end);
    return time == null ? null : time.toInstant(ZoneOffset.UTC);
  }

  /** Reads a timestamp that ends in {@code +05} or {@code -03:30}, and moves it to UTC. */
  public static @Nullable OffsetDateTime zonedTimestamp(byte[] text, int at, int end) {
    if (end - at < TIMESTAMP_LENGTH + 3) {
      return null;
    }
    boolean hasMinutes = text[end - 3] == ':';
    int sign = hasMinutes ? end - 6 : end - 3;
    long hours = digits(text, sign + 1, sign + 3);
    long minutes = hasMinutes ? digits(text, end - 2, end) : 0;
    LocalDateTime local = dateTime(text, at, sign);
    if (local == null
        || (text[sign] != '+' && text[sign] != '-')
        || hours < 0
        || hours > 15
        || minutes < 0
        || minutes > 59) {
      return null;
    }
    return local
        .plusMinutes((text[sign] == '+' ? -1 : 1) * (60 * hours + minutes))
        .atOffset(ZoneOffset.UTC);
  }

  /** Reads {@code 2024-02-29 12:34:56}, with up to six digits after a point. */
  private static @Nullable LocalDateTime dateTime(byte[] text, int at, int end) {
    int fraction = end - at - TIMESTAMP_LENGTH - 1;
    if (fraction != -1 && (fraction < 1 || fraction > 6 || text[at + TIMESTAMP_LENGTH] != '.')) {
      return null;
    }
    LocalDate date = date(text, at);
    int hour = (int) digits(text, at + 11, at + 13);
    int minute = (int) digits(text, at + 14, at + 16);
    int second = (int) digits(text, at + 17, at + 19);
    int nanos =
        fraction == -1 ? 0 : (int) digits(text, end - fraction, end) * POWERS_OF_TEN[9 - fraction];
    boolean plain =
        text[at + 10] == ' '
            && text[at + 13] == ':'
            && text[at + 16] == ':'
            && (hour | minute | second | nanos) >= 0
            && hour <= 23
            && minute <= 59
            && second <= 59;
    return plain && date != null ? date.atTime(hour, minute, second, nanos) : null;
  }

  /** Returns -1 unless the text is 1 to 18 digits. */
  private static long digits(byte[] text, int at, int end) {
    if (end <= at || end - at > MOST_DIGITS) {
      return -1;
    }
    long value = 0;
    for (int i = at; i < end; i++) {
      int digit = text[i] - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      value = 10 * value + digit;
    }
    return value;
  }
}
