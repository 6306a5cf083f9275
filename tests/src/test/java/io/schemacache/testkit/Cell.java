package io.schemacache.testkit;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/**
 * The one text of a value, on which a sink and the database must agree. A boolean is 0 or 1, a date
 * is days, a time milliseconds, a timestamp microseconds, and bytes are hexadecimal. NULL is null.
 */
final class Cell {
  static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  private Cell() {}

  static String number(Object number) {
    return NUMBER.matcher(number.toString()).matches()
        ? new BigDecimal(number.toString()).stripTrailingZeros().toPlainString()
        : number.toString();
  }

  static String days(long days) {
    return Math.abs(days) > 100_000_000 ? infinity(days) : Long.toString(days);
  }

  static String micros(long millis, int nanos) {
    return Math.abs(millis) > 9e15 ? infinity(millis) : Long.toString(1000 * millis + nanos / 1000);
  }

  static String micros(Instant instant) {
    return micros(instant.toEpochMilli(), instant.get(ChronoField.NANO_OF_SECOND) % 1_000_000);
  }

  static String bytes(byte[] bytes) {
    return HexFormat.of().formatHex(bytes);
  }

  /** Bits come as bytes with the lowest first. */
  static String bits(String hex) {
    byte[] bytes = HexFormat.of().parseHex(hex.length() % 2 == 0 ? hex : "0" + hex);
    BigInteger number = BigInteger.ZERO;
    for (int i = bytes.length - 1; i >= 0; i--) {
      number = number.shiftLeft(8).add(BigInteger.valueOf(bytes[i] & 0xFF));
    }
    return number.toString();
  }

  /** Returns the coordinates in a geometry's text. */
  static String coordinates(String geometry) {
    return NUMBER
        .matcher(geometry.replaceAll("\"srid\":\\d+", ""))
        .results()
        .map(MatchResult::group)
        .map(Cell::number)
        .toList()
        .toString();
  }

  /** A document's spacing, and the order of its keys, mean nothing. */
  static boolean same(String one, String other) {
    if (one == null || other == null || one.equals(other)) {
      return Objects.equals(one, other);
    }
    try {
      JsonNode tree = JSON.readTree(one);
      return tree.isContainerNode() && tree.equals(JSON.readTree(other));
    } catch (IOException notJson) {
      return false;
    }
  }

  static String show(String cell) {
    return cell == null ? "NULL" : "'" + cell.substring(0, Math.min(80, cell.length())) + "'";
  }

  private static String infinity(long sign) {
    return sign < 0 ? "-infinity" : "infinity";
  }
}
