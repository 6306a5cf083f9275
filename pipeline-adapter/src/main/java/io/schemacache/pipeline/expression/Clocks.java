package io.schemacache.pipeline.expression;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.cdc.common.data.DateData;
import org.apache.flink.cdc.common.data.LocalZonedTimestampData;
import org.apache.flink.cdc.common.data.TimeData;
import org.apache.flink.cdc.common.data.TimestampData;
import org.jspecify.annotations.Nullable;

/** Brings dates, times and their texts into forms that can be compared. */
final class Clocks {
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  private Clocks() {}

  /**
   * Returns what the pipeline's clocks show, as a LocalDateTime or a LocalTime, or null for any
   * other kind of value.
   */
  static @Nullable Comparable<?> read(Object value, String zone) {
    if (value instanceof String) {
      return parse((String) value);
    }
    Object time = inJavaTime(value);
    if (time instanceof LocalDate) {
      return ((LocalDate) time).atStartOfDay();
    } else if (time instanceof Instant || time instanceof ZonedDateTime) {
      return LocalDateTime.ofInstant(Instant.from((TemporalAccessor) time), ZoneId.of(zone));
    }
    return time instanceof LocalDateTime || time instanceof LocalTime ? (Comparable<?>) time : null;
  }

  /** Flink CDC 3.5's expressions have classes of its own. */
  private static Object inJavaTime(Object value) {
    if (value instanceof DateData) {
      return ((DateData) value).toLocalDate();
    } else if (value instanceof TimeData) {
      return ((TimeData) value).toLocalTime();
    } else if (value instanceof TimestampData) {
      return ((TimestampData) value).toLocalDateTime();
    }
    return value instanceof LocalZonedTimestampData
        ? ((LocalZonedTimestampData) value).toInstant()
        : value;
  }

  private static @Nullable Comparable<?> parse(String text) {
    try {
      Matcher date = DATE.matcher(text);
      return date.matches()
          ? LocalDate.parse(text).atStartOfDay()
          : date.lookingAt() ? LocalDateTime.parse(text.replace(' ', 'T')) : LocalTime.parse(text);
    } catch (DateTimeParseException e) {
      return null;
    }
  }
}
