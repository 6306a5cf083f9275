package io.schemacache.internal.log;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Writes a zoned timestamp as Debezium's formatter does: {@code 2024-02-29T12:34:56[.123456]Z}. */
public final class TimestampText {
  private TimestampText() {}

  /** Returns null unless the time is in UTC and has a year of four digits. */
  @SuppressWarnings({"JavaLocalDateTimeGetNano", "ReferenceEquality"})
  public static @Nullable String of(LocalDateTime time, ZoneId zone) {
    int year = time.getYear();
    if (zone != ZoneOffset.UTC || year < 1000 || year > 9999) {
      return null;
    }
    char[] text = "0000-00-00T00:00:00.000000000Z".toCharArray();
    put(text, 4, year);
    put(text, 7, time.getMonthValue());
    put(text, 10, time.getDayOfMonth());
    put(text, 13, time.getHour());
    put(text, 16, time.getMinute());
    put(text, 19, time.getSecond());
    put(text, 29, time.getNano());
    int end = time.getNano() == 0 ? 19 : 29;
    while (end > 19 && text[end - 1] == '0') {
      end--;
    }
    text[end] = 'Z';
    return new String(text, 0, end + 1);
  }

  /** Writes a number's digits so that they end before {@code end}. */
  private static void put(char[] text, int end, int number) {
    for (int rest = number, at = end; rest != 0; rest /= 10) {
      text[--at] = (char) ('0' + rest % 10);
    }
  }
}
