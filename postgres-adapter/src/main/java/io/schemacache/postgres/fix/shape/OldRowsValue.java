package io.schemacache.postgres.fix.shape;

import io.schemacache.postgres.text.Times;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeFamily;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.jspecify.annotations.Nullable;

/**
 * The value that ADD COLUMN has given a table's old rows, as the text that a sink takes for a
 * default.
 */
final class OldRowsValue {
  private static final Pattern CONSTANT =
      Pattern.compile("'((?:[^']|'')*+)'(?:::[\\w .\"]+)?|(-?[\\d.]+|true|false)");

  private OldRowsValue() {}

  /** Returns the text of a default that is a constant, as the server prints one. */
  static @Nullable String constantIn(@Nullable String expression) {
    Matcher constant = CONSTANT.matcher(Objects.toString(expression, ""));
    return !constant.matches()
        ? null
        : constant.group(1) != null ? constant.group(1).replace("''", "'") : constant.group(2);
  }

  /**
   * Takes the server's text, and returns null if a sink would read none as that value. An instant
   * is in the pipeline's zone.
   */
  static @Nullable String asDefault(String text, DataType type, ZoneId zone) {
    if (type.is(DataTypeRoot.BOOLEAN)) {
      return Boolean.toString(text.matches("t.*|1"));
    }
    if (type.is(DataTypeFamily.CHARACTER_STRING)) {
      return text;
    }
    if (!text.matches(
        type.is(DataTypeFamily.NUMERIC)
            ? "-?[\\d.]+(e[-+]?\\d+)?"
            : type.is(DataTypeFamily.DATETIME) ? "\\d[-+\\d :.]*" : "(?!)")) {
      return null;
    }
    return type.is(DataTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
        ? Times.zonedTimestamp(text)
            .atZoneSameInstant(zone)
            .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .replace('T', ' ')
        : text;
  }
}
