package io.schemacache.internal.cache;

import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** What a cache needs to know of a schema. */
public final class SchemaTraits {
  private SchemaTraits() {}

  /**
   * Whether the schema is built throughout. A {@link SchemaBuilder} is a schema that can change.
   */
  public static boolean isImmutable(@Nullable Schema schema) {
    if (schema == null) {
      return true;
    }
    if (schema.getClass() != ConnectSchema.class) {
      return false;
    }
    switch (schema.type()) {
      case STRUCT:
        for (Field field : schema.fields()) {
          if (!isImmutable(field.schema())) {
            return false;
          }
        }
        return true;
      case MAP:
        return isImmutable(schema.keySchema()) && isImmutable(schema.valueSchema());
      case ARRAY:
        return isImmutable(schema.valueSchema());
      default:
        return true;
    }
  }

  /**
   * Whether one value can serve both schemas. Hash codes cannot tell, because those of equal
   * schemas with a {@code byte[]} default differ.
   */
  public static boolean areTwins(Schema known, Schema other) {
    try {
      return known.equals(other);
    } catch (RuntimeException e) {
      return false; // From a default value's equals, which stock never calls.
    }
  }

  /** Estimates the heap that a schema takes, erring high. */
  static long bytes(@Nullable Schema schema) {
    if (schema == null) {
      return 0;
    }
    long bytes = 96 + bytes(schema.name()) + bytes(schema.doc()) + bytes(schema.defaultValue());
    Map<String, String> parameters = schema.parameters();
    if (parameters != null) {
      for (String value : parameters.values()) {
        bytes += 256 + bytes(value);
      }
    }
    switch (schema.type()) {
      case STRUCT:
        for (Field field : schema.fields()) {
          bytes += 96 + bytes(field.name()) + bytes(field.schema());
        }
        return bytes;
      case MAP:
        return bytes + bytes(schema.keySchema()) + bytes(schema.valueSchema());
      case ARRAY:
        return bytes + bytes(schema.valueSchema());
      default:
        return bytes;
    }
  }

  /** Estimates the heap that a name or a default value takes. */
  public static long bytes(@Nullable Object value) {
    if (value instanceof String) {
      return 48 + 2L * ((String) value).length();
    }
    if (value instanceof ByteBuffer) {
      return 96L + ((ByteBuffer) value).capacity();
    }
    if (value instanceof byte[]) {
      return 24L + ((byte[]) value).length;
    }
    return value == null ? 0 : 128;
  }
}
