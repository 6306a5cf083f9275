package io.schemacache.pipeline.json;

import io.schemacache.internal.row.RowView;
import io.schemacache.internal.row.Slots;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneRules;
import org.apache.flink.cdc.common.data.TimestampData;

/** How a sink writes dates and times. */
public final class JsonTimes {
  /** Writes the fraction of a second. */
  public interface Fraction {
    void write(int nanos, JsonBytes out);
  }

  /** As many digits as are needed, and no point for none. */
  public static final Fraction SHORTEST =
      (nanos, out) -> {
        int count = 9;
        int rest = nanos;
        for (; rest != 0 && rest % 10 == 0; count--) {
          rest /= 10;
        }
        if (rest != 0) {
          out.put('.').digits(rest, count);
        }
      };

  private static final int SECONDS_PER_DAY = 86_400;

  private final DateTimeFormatter rareYears;
  private final char separator;

  /**
   * Takes the format of a date whose year has no four digits, and what comes between date and time.
   */
  public JsonTimes(DateTimeFormatter rareYears, char separator) {
    this.rareYears = rareYears;
    this.separator = separator;
  }

  /** Returns the fraction that always has this many digits. */
  public static Fraction places(int count) {
    int unit = (int) Math.pow(10, 9 - count);
    return count == 0
        ? (nanos, out) -> {}
        : (nanos, out) -> out.put('.').digits(nanos / unit, count);
  }

  public JsonValue date() {
    return (row, start, slot, out) -> day(Slots.toInt(slot), out.put('"')).put('"');
  }

  public static JsonValue time(Fraction fraction) {
    return (row, start, slot, out) -> {
      int millis = ChronoField.MILLI_OF_DAY.checkValidIntValue(Slots.toInt(slot));
      clock(millis / 1000, millis % 1000 * 1_000_000, fraction, out.put('"')).put('"');
    };
  }

  /**
   * Writes what a zone's clocks show, and a suffix. A timestamp with no zone is stored as if in
   * UTC.
   */
  public JsonValue timestamp(ZoneId zone, Fraction fraction, String suffix) {
    ZoneRules rules = zone.getRules();
    int fixed = rules.getOffset(Instant.EPOCH).getTotalSeconds();
    boolean isFixed = rules.isFixedOffset();
    String end = suffix + '"';
    return (row, start, slot, out) -> {
      long millis = row.words.getLong(RowView.offset(start, slot));
      long seconds = Math.floorDiv(millis, 1000L);
      int nanos = (int) (millis - seconds * 1000) * 1_000_000 + (int) slot;
      seconds +=
          isFixed ? fixed : rules.getOffset(Instant.ofEpochSecond(seconds)).getTotalSeconds();
      write(seconds, nanos, fraction, out).put(end);
    };
  }

  /**
   * Writes a timestamp as it comes out of {@link java.sql.Timestamp}, which moves one that the
   * JVM's zone skips.
   */
  public JsonValue throughJdbc(Fraction fraction) {
    return (row, start, slot, out) -> {
      LocalDateTime moved =
          TimestampData.fromMillis(row.words.getLong(RowView.offset(start, slot)), (int) slot)
              .toTimestamp()
              .toLocalDateTime();
      write(
              moved.toEpochSecond(ZoneOffset.UTC),
              moved.get(ChronoField.NANO_OF_SECOND),
              fraction,
              out)
          .put('"');
    };
  }

  private JsonBytes write(long seconds, int nanos, Fraction fraction, JsonBytes out) {
    long days = Math.floorDiv(seconds, (long) SECONDS_PER_DAY);
    return clock(
        (int) (seconds - days * SECONDS_PER_DAY),
        nanos,
        fraction,
        day(days, out.put('"')).put(separator));
  }

  private JsonBytes day(long days, JsonBytes out) {
    LocalDate date = LocalDate.ofEpochDay(days);
    return date.getYear() < 1 || date.getYear() > 9999
        ? out.put(rareYears.format(date))
        : out.digits(date.getYear(), 4)
            .put('-')
            .digits(date.getMonthValue(), 2)
            .put('-')
            .digits(date.getDayOfMonth(), 2);
  }

  private static JsonBytes clock(int seconds, int nanos, Fraction fraction, JsonBytes out) {
    fraction.write(
        nanos,
        out.digits(seconds / 3600, 2)
            .put(':')
            .digits(seconds / 60 % 60, 2)
            .put(':')
            .digits(seconds % 60, 2));
    return out;
  }
}
