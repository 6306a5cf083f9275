package io.schemacache.testkit;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;

/** Reads a Connect struct by its own schema, into {@link Cell}'s form. */
final class StructCells {
  private StructCells() {}

  static Map<String, String> of(Struct row) {
    if (row == null) {
      return null;
    }
    Map<String, String> cells = new TreeMap<>();
    row.schema()
        .fields()
        .forEach(
            field ->
                cells.put(field.name(), cell(row.getWithoutDefault(field.name()), field.schema())));
    return cells;
  }

  private static String cell(Object value, Schema schema) {
    if (value == null) {
      return null;
    }
    return switch (String.valueOf(schema.name()).replaceFirst(".*\\.", "")) {
      case "Date" -> Cell.days((Integer) value);
      case "MicroTime" -> Long.toString((Long) value / 1000);
      case "Timestamp" -> Cell.micros((Long) value, 0);
      case "MicroTimestamp" ->
          Cell.micros(Math.floorDiv((Long) value, 1000), 1000 * Math.floorMod((Long) value, 1000));
      case "ZonedTimestamp" ->
          value.toString().endsWith("infinity")
              ? value.toString()
              : Cell.micros(Instant.parse((String) value));
      case "Decimal" -> Cell.number(value);
      case "VariableScaleDecimal" ->
          Cell.number(
              new BigDecimal(
                  new BigInteger(((Struct) value).getBytes("value")),
                  ((Struct) value).getInt32("scale")));
      case "Point" -> ((Struct) value).get("x") + " " + ((Struct) value).get("y");
      default ->
          switch (schema.type()) {
            case BOOLEAN -> (Boolean) value ? "1" : "0";
            case FLOAT32 -> Double.toString((Float) value);
            case BYTES ->
                Cell.bytes(
                    value instanceof ByteBuffer buffer ? Utils.toArray(buffer) : (byte[]) value);
            case ARRAY ->
                ((List<?>) value)
                    .stream().map(each -> cell(each, schema.valueSchema())).toList().toString();
            default -> value.toString();
          };
    };
  }
}
