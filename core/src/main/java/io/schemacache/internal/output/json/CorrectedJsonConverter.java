package io.schemacache.internal.output.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.reflect.StructValues;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Kafka Connect's own converter, without two faults of stock's use of it. Stock decodes its bytes
 * in the platform's character set, and lets it write a column's default in place of NULL
 * (KAFKA-8713).
 */
final class CorrectedJsonConverter {
  private static final String SCHEMAS = "schemas.enable";
  private static final String DECIMALS = "decimal.format";

  /** Later releases of Kafka end KAFKA-8713 by this setting. */
  private static final String DEFAULTS = "replace.null.with.default";

  private final Map<String, Object> settings = new HashMap<>();
  private final JsonConverter whole = new JsonConverter();
  private final JsonConverter payloads = new JsonConverter();

  CorrectedJsonConverter(Object stock) throws ReflectiveOperationException {
    settings.put("converter.type", "value");
    settings.put(SCHEMAS, Fields.read(stock, "includeSchema", Boolean.class));
    Map<String, Object> custom =
        new Slot<Map<String, Object>>(stock.getClass(), "customConverterConfigs").orNull(stock);
    if (custom != null) {
      settings.putAll(custom);
    }
    whole.configure(settings);
    Map<String, Object> plain = new HashMap<>(settings);
    plain.put(SCHEMAS, false);
    payloads.configure(plain);
  }

  /** Whether the plans know every setting. */
  boolean isKnown() {
    return !wantsDefaults()
        && Arrays.asList("converter.type", SCHEMAS, DECIMALS, DEFAULTS, "schemas.cache.size")
            .containsAll(settings.keySet());
  }

  boolean hasNumericDecimals() {
    return is(DECIMALS, "numeric");
  }

  /** Returns the text before a record's payload, which is its schema or nothing. */
  String head(SourceRecord record) {
    String text = write(whole, record.valueSchema(), record.value());
    int rest = text.length() - write(payloads, record.valueSchema(), record.value()).length();
    return rest == 0 ? "" : text.substring(0, rest - 1);
  }

  String textOf(SourceRecord record) {
    if (wantsDefaults() || !hidesNull(record.value())) {
      return write(whole, record.valueSchema(), record.value());
    }
    String head = head(record);
    Schema bare = withoutDefaults(record.valueSchema());
    return head + write(payloads, bare, copy(record.value(), bare)) + (head.isEmpty() ? "" : "}");
  }

  private boolean wantsDefaults() {
    return is(DEFAULTS, "true");
  }

  private boolean is(String setting, String value) {
    return value.equalsIgnoreCase(String.valueOf(settings.get(setting)).trim());
  }

  /** Whether a default would take the place of a NULL. */
  private static boolean hidesNull(@Nullable Object value) {
    if (!(value instanceof Struct)) {
      return false;
    }
    Object[] values = StructValues.of((Struct) value);
    for (Field field : ((Struct) value).schema().fields()) {
      Object part = values[field.index()];
      if (part == null ? field.schema().defaultValue() != null : hidesNull(part)) {
        return true;
      }
    }
    return false;
  }

  private static String write(
      JsonConverter converter, @Nullable Schema schema, @Nullable Object value) {
    return new String(converter.fromConnectData(null, schema, value), UTF_8);
  }

  /** Only a struct's fields have defaults. One that is required keeps its own. */
  private static Schema withoutDefaults(Schema schema) {
    return new ConnectSchema(
        schema.type(),
        schema.isOptional(),
        schema.isOptional() || schema.type() == Schema.Type.STRUCT ? null : schema.defaultValue(),
        schema.name(),
        schema.version(),
        schema.doc(),
        schema.parameters(),
        schema.type() != Schema.Type.STRUCT
            ? null
            : schema.fields().stream()
                .map(
                    field ->
                        new Field(field.name(), field.index(), withoutDefaults(field.schema())))
                .collect(Collectors.toList()),
        schema.type() == Schema.Type.MAP ? schema.keySchema() : null,
        schema.type() == Schema.Type.MAP || schema.type() == Schema.Type.ARRAY
            ? schema.valueSchema()
            : null);
  }

  private static @Nullable Object copy(@Nullable Object value, Schema schema) {
    if (!(value instanceof Struct)) {
      return value;
    }
    Struct copy = new Struct(schema);
    for (Field field : schema.fields()) {
      StructValues.of(copy)[field.index()] =
          copy(StructValues.of((Struct) value)[field.index()], field.schema());
    }
    return copy;
  }
}
