package io.schemacache.mysql.binlog;

import io.schemacache.internal.runtime.LeaveToStock;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's packed decimals, dates and times, as the objects that Debezium's decoder makes of them.
 */
final class Cells {
  private static final int[] POWERS_OF_TEN = {
    1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000
  };

  /** Stock scales a fraction of 1, 2 or 3 bytes in floating point, and cuts off what is left. */
  private static final double[] FRACTION_DIVISORS = {
    0, 0.0000001, 0.0000001 * 100, 0.0000001 * 10_000
  };

  private Cells() {}

  /**
   * Reads a decimal of at most 18 digits. They are in big-endian groups of nine, counted outwards
   * from the point. The first bit is set for a positive number; a negative one has all inverted.
   */
  static BigDecimal decimal(EventBody body, int at, int precision, int scale) throws LeaveToStock {
    boolean negative = body.bytes[at] >= 0;
    long unscaled = 0;
    int position = at;
    for (int left = precision; left > 0; ) {
      int digits = left > scale ? (left - scale - 1) % 9 + 1 : Math.min(left, 9);
      int size = CellPlan.decimalBytes(digits);
      long group = body.bigEndian(position, size);
      group ^= position == at ? 1L << (8 * size - 1) : 0;
      group ^= negative ? (1L << (8 * size)) - 1 : 0;
      if (group >= POWERS_OF_TEN[digits]) {
        throw new LeaveToStock();
      }
      unscaled = unscaled * POWERS_OF_TEN[digits] + group;
      position += size;
      left -= digits;
    }
    return BigDecimal.valueOf(negative ? -unscaled : unscaled, scale);
  }

  /** Little-endian bits: year 15, month 4, day 5. A zero part makes the value NULL. */
  static @Nullable LocalDate date(EventBody body, int at) {
    int packed = (int) body.littleEndian(at, 3);
    return date(packed >>> 9, (packed >>> 5) & 15, packed & 31);
  }

  /** Big-endian bits: sign 1, year * 13 + month 17, day 5, hour 5, minute 6, second 6; fraction. */
  static @Nullable LocalDateTime dateTime(EventBody body, int at, int size) {
    long packed = body.bigEndian(at, 5);
    int months = (int) (packed >>> 22) & 0x1FFFF;
    int time = (int) packed;
    LocalDate date = date(months / 13, months % 13, (time >>> 17) & 31);
    return date == null
        ? null
        : date.atTime(
            (time >>> 12) & 31, (time >>> 6) & 63, time & 63, nanos(body, at + 5, size - 5));
  }

  /** Big-endian seconds since the epoch; fraction. */
  static ZonedDateTime timestamp(EventBody body, int at, int size) throws LeaveToStock {
    int nanos = nanos(body, at + 4, size - 4);
    if (nanos >= POWERS_OF_TEN[9]) {
      throw new LeaveToStock();
    }
    return LocalDateTime.ofEpochSecond(body.bigEndian(at, 4), nanos, ZoneOffset.UTC)
        .atZone(ZoneOffset.UTC);
  }

  private static @Nullable LocalDate date(int year, int month, int day) {
    return year == 0 || month == 0 || day == 0 ? null : LocalDate.of(year, month, day);
  }

  private static int nanos(EventBody body, int at, int size) {
    return size == 0 ? 0 : (int) ((double) body.bigEndian(at, size) / FRACTION_DIVISORS[size]);
  }
}
