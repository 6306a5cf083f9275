package io.schemacache.mysql.fix.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.debezium.relational.Column;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types that a snapshot reads otherwise than stock does. Each gives the binlog's own cell. */
enum ChunkCells {
  /** The server prints six digits of it, but all of a DOUBLE's. */
  FLOAT("%s * 1e0"),
  /** Its text in the session's zone is the same for two instants when the clocks go back. */
  TIMESTAMP("UNIX_TIMESTAMP(%s)"),
  /** The driver would move a time that the JVM's zone or the Julian calendar lacks. */
  DATETIME("%s"),
  /** Debezium loses the sign of a time that is less than an hour below zero. */
  TIME("%s"),
  /** Debezium takes 0000 for 2000. */
  YEAR("%s + 0");

  private final String expression;

  ChunkCells(String expression) {
    this.expression = expression;
  }

  /** Returns null for a column that stock reads rightly. */
  static @Nullable ChunkCells of(Column column) {
    String type = column.typeName().replaceFirst(" .*", "");
    return Stream.of(values())
        .filter(kind -> kind.name().equalsIgnoreCase(type))
        .findFirst()
        .orElse(null);
  }

  String select(String quotedColumn) {
    return expression.replace("%s", quotedColumn);
  }

  @Nullable Object read(ResultSet row, int index) throws SQLException {
    byte[] bytes = row.getBytes(index);
    if (bytes == null) {
      return null;
    }
    String text = new String(bytes, ISO_8859_1);
    switch (this) {
      case FLOAT:
        return (float) Double.parseDouble(text);
      case TIMESTAMP:
        return Instant.ofEpochSecond(
                Long.parseLong(text.substring(0, endOfWhole(text))), nanos(text))
            .atZone(ZoneOffset.UTC);
      case DATETIME:
        return dateTime(text);
      case TIME:
        return text.charAt(0) == '-' ? time(text.substring(1)).negated() : time(text);
      default:
        return text.equals("0") ? MySqlValues.ZERO_YEAR : Year.of(Integer.parseInt(text));
    }
  }

  /** Reads {@code 2024-02-29 12:34:56.5}. A date with a zero in it is null. */
  private static @Nullable LocalDateTime dateTime(String text) {
    int year = number(text, 0, 4);
    int month = number(text, 5, 7);
    int day = number(text, 8, 10);
    return year == 0 || month == 0 || day == 0
        ? null
        : LocalDateTime.of(
            year,
            month,
            day,
            number(text, 11, 13),
            number(text, 14, 16),
            number(text, 17, 19),
            nanos(text));
  }

  /** Reads {@code 838:59:59.5}. */
  private static Duration time(String text) {
    int end = endOfWhole(text);
    return Duration.ofSeconds(
        3600L * number(text, 0, end - 6)
            + 60L * number(text, end - 5, end - 3)
            + number(text, end - 2, end),
        nanos(text));
  }

  private static int endOfWhole(String text) {
    int point = text.indexOf('.');
    return point < 0 ? text.length() : point;
  }

  private static int nanos(String text) {
    int first = endOfWhole(text) + 1;
    return number(text, first, first + 9);
  }

  /** Digits beyond the text's end count as zeros. */
  private static int number(String text, int from, int to) {
    int number = 0;
    for (int i = from; i < to; i++) {
      number = 10 * number + (i < text.length() ? text.charAt(i) - '0' : 0);
    }
    return number;
  }
}
