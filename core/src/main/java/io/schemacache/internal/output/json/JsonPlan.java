package io.schemacache.internal.output.json;

import io.schemacache.internal.reflect.StructValues;
import io.schemacache.internal.row.JsonBuffer;
import io.schemacache.internal.runtime.LeaveToStock;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** How to write the values of one schema as {@code JsonConverter} does. Immutable. */
public final class JsonPlan {
  private enum Kind {
    INTEGER,
    /** A boolean, or a decimal as a number. */
    PLAIN,
    FLOAT,
    TEXT,
    BYTES,
    DECIMAL_BYTES,
    DAYS,
    TIME,
    MILLIS,
    STRUCT,
    ARRAY,
    /** A map with text keys, or any other as an array of pairs. */
    OBJECT,
    PAIRS
  }

  /**
   * The struct that was finished last in a text. An UPDATE's new image repeats most of its old one.
   */
  private static final class Written {
    @Nullable JsonPlan plan;
    Object[] values = {};

    /** The start of each field, and the end of the last. */
    int[] starts = {};
  }

  private static final long DAY = 86_400_000;
  private static final JsonPlan[] NO_PARTS = {};
  private static final char[][] NO_NAMES = {};

  private final Kind kind;
  private final boolean optional;

  /** A decimal's. */
  private final int scale;

  /** A struct's fields, an array's element, or a map's key and value. */
  private final JsonPlan[] parts;

  /** What comes before each field's value, as in <code>,"id":</code>. */
  private final char[][] names;

  private JsonPlan(Kind kind, Schema schema, JsonPlan[] parts, char[][] names) {
    this.kind = kind;
    this.optional = schema.isOptional();
    this.scale =
        Decimal.LOGICAL_NAME.equals(schema.name())
            ? Integer.parseInt(schema.parameters().get(Decimal.SCALE_FIELD))
            : 0;
    this.parts = parts;
    this.names = names;
  }

  /** Takes whether a decimal is written as a number, and not as Base64. */
  static JsonPlan of(Schema schema, boolean numericDecimals) {
    return of(schema, numericDecimals, new IdentityHashMap<>());
  }

  /** Both images of a change have one schema, and so one plan. */
  private static JsonPlan of(Schema schema, boolean numeric, Map<Schema, JsonPlan> done) {
    JsonPlan plan = done.get(schema);
    if (plan == null) {
      Kind kind = kindOf(schema, numeric);
      JsonPlan[] parts =
          partsOf(schema).stream()
              .map(part -> of(part, numeric, done))
              .collect(Collectors.toList())
              .toArray(NO_PARTS);
      plan =
          new JsonPlan(
              kind,
              schema,
              parts,
              kind == Kind.STRUCT
                  ? schema.fields().stream().map(JsonPlan::nameOf).toArray(char[][]::new)
                  : NO_NAMES);
      done.put(schema, plan);
    }
    return plan;
  }

  /** Estimates the heap that this plan takes, erring high. */
  long bytes() {
    return 80
        + Stream.of(parts).distinct().mapToLong(JsonPlan::bytes).sum()
        + Stream.of(names).mapToLong(name -> 32 + 2L * name.length).sum();
  }

  void write(JsonBuffer out, @Nullable Object value) throws LeaveToStock {
    write(out, value, new Written());
  }

  private void write(JsonBuffer out, @Nullable Object value, Written written) throws LeaveToStock {
    if (value == null) {
      if (!optional) {
        throw new LeaveToStock();
      }
      out.put("null");
      return;
    }
    switch (kind) {
      case TEXT:
        out.quote((String) value);
        break;
      case INTEGER:
        out.digits(((Number) value).longValue());
        break;
      case PLAIN:
        out.put(value.toString());
        break;
      case FLOAT:
        if (Double.isFinite(((Number) value).doubleValue())) {
          out.put(value.toString());
        } else {
          out.quote(value.toString());
        }
        break;
      case BYTES:
        base64(out, value instanceof byte[] ? (byte[]) value : wholeArray((ByteBuffer) value));
        break;
      case DECIMAL_BYTES:
        if (((BigDecimal) value).scale() != scale) {
          throw new LeaveToStock();
        }
        base64(out, ((BigDecimal) value).unscaledValue().toByteArray());
        break;
      case DAYS:
      case TIME:
      case MILLIS:
        out.digits(count((Date) value));
        break;
      case STRUCT:
        struct(out, StructValues.of((Struct) value), written);
        break;
      case ARRAY:
        array(out, (Collection<?>) value);
        break;
      default:
        map(out, (Map<?, ?>) value);
    }
  }

  /** The log's plans give both images one object for an unchanged value, whose text is copied. */
  private void struct(JsonBuffer out, Object[] values, Written written) throws LeaveToStock {
    boolean repeats = written.plan == this;
    Object[] last = written.values;
    int[] lastStarts = written.starts;
    int[] starts = new int[parts.length + 1];
    out.put('{');
    int i = 0;
    while (i < parts.length) {
      if (repeats && last[i] == values[i]) {
        int from = lastStarts[i];
        int shift = out.length() - from;
        for (; i < parts.length && last[i] == values[i]; i++) {
          starts[i] = lastStarts[i] + shift;
        }
        out.repeat(from, lastStarts[i]);
      } else {
        starts[i] = out.length();
        parts[i].write(out.put(names[i]), values[i], written);
        i++;
      }
    }
    starts[parts.length] = out.length();
    out.put('}');
    written.plan = this;
    written.values = values;
    written.starts = starts;
  }

  private void array(JsonBuffer out, Collection<?> elements) throws LeaveToStock {
    out.put('[');
    String comma = "";
    for (Object element : elements) {
      parts[0].write(out.put(comma), element);
      comma = ",";
    }
    out.put(']');
  }

  private void map(JsonBuffer out, Map<?, ?> entries) throws LeaveToStock {
    boolean pairs = kind == Kind.PAIRS;
    out.put(pairs ? '[' : '{');
    String comma = "";
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      if (entry.getKey() == null) {
        throw new LeaveToStock();
      }
      parts[0].write(out.put(comma).put(pairs ? "[" : ""), entry.getKey());
      parts[1].write(out.put(pairs ? ',' : ':'), entry.getValue());
      out.put(pairs ? "]" : "");
      comma = ",";
    }
    out.put(pairs ? ']' : '}');
  }

  /** Connect refuses a date that has a time of day, and a time that has a date. */
  @SuppressWarnings("JavaUtilDate") // Connect's own types hold one.
  private long count(Date date) throws LeaveToStock {
    long millis = date.getTime();
    if (kind == Kind.DAYS ? millis % DAY != 0 : kind == Kind.TIME && (millis < 0 || millis > DAY)) {
      throw new LeaveToStock();
    }
    return kind == Kind.DAYS ? (int) (millis / DAY) : millis;
  }

  /** Stock writes a buffer's whole array, wherever its position is. */
  @SuppressWarnings("ByteBufferBackingArray")
  private static byte[] wholeArray(ByteBuffer buffer) {
    return buffer.array();
  }

  private static void base64(JsonBuffer out, byte[] bytes) {
    out.put('"').put(Base64.getEncoder().encodeToString(bytes)).put('"');
  }

  private static char[] nameOf(Field field) {
    return new JsonBuffer()
        .put(field.index() == 0 ? "" : ",")
        .quote(field.name())
        .put(':')
        .toString()
        .toCharArray();
  }

  private static List<Schema> partsOf(Schema schema) {
    switch (schema.type()) {
      case STRUCT:
        return schema.fields().stream().map(Field::schema).collect(Collectors.toList());
      case ARRAY:
        return Collections.singletonList(schema.valueSchema());
      case MAP:
        return Arrays.asList(schema.keySchema(), schema.valueSchema());
      default:
        return Collections.emptyList();
    }
  }

  private static Kind kindOf(Schema schema, boolean numeric) {
    String name = schema.name();
    if (Decimal.LOGICAL_NAME.equals(name)) {
      return numeric ? Kind.PLAIN : Kind.DECIMAL_BYTES;
    }
    if (org.apache.kafka.connect.data.Date.LOGICAL_NAME.equals(name)) {
      return Kind.DAYS;
    }
    if (org.apache.kafka.connect.data.Time.LOGICAL_NAME.equals(name)) {
      return Kind.TIME;
    }
    if (org.apache.kafka.connect.data.Timestamp.LOGICAL_NAME.equals(name)) {
      return Kind.MILLIS;
    }
    switch (schema.type()) {
      case INT8:
      case INT16:
      case INT32:
      case INT64:
        return Kind.INTEGER;
      case FLOAT32:
      case FLOAT64:
        return Kind.FLOAT;

      case STRING:
        return Kind.TEXT;
      case BYTES:
        return Kind.BYTES;
      case STRUCT:
        return Kind.STRUCT;
      case ARRAY:
        return Kind.ARRAY;
      case MAP:
        return schema.keySchema().type() == Schema.Type.STRING ? Kind.OBJECT : Kind.PAIRS;
      default:
        return Kind.PLAIN;
    }
  }
}
