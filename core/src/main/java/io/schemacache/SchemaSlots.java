package io.schemacache;

import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The values of one table's most recent schemas, newest first. An immutable linked list. */
final class SchemaSlots<V> {
  /** A backfilled snapshot chunk interleaves two shapes; the third slot is slack. */
  static final int CAPACITY = 3;

  private final Schema schema;
  private final V value;
  private final @Nullable SchemaSlots<V> older;

  private SchemaSlots(Schema schema, V value, @Nullable SchemaSlots<V> older) {
    this.schema = schema;
    this.value = value;
    this.older = older;
  }

  /** Puts a schema in front, dropping the slot that holds its twin, or else the oldest if full. */
  static <V> SchemaSlots<V> push(
      @Nullable SchemaSlots<V> slots, Schema schema, V value, @Nullable SchemaSlots<V> twin) {
    return new SchemaSlots<>(schema, value, copy(slots, twin, CAPACITY - 1));
  }

  private static <V> @Nullable SchemaSlots<V> copy(
      @Nullable SchemaSlots<V> slots, @Nullable SchemaSlots<V> skipped, int room) {
    if (slots == null || room == 0) {
      return null;
    }
    return slots == skipped
        ? copy(slots.older, null, room)
        : new SchemaSlots<>(slots.schema, slots.value, copy(slots.older, skipped, room - 1));
  }

  V value() {
    return value;
  }

  @Nullable V valueOfSame(Schema wanted) {
    for (SchemaSlots<V> slot = this; slot != null; slot = slot.older) {
      if (slot.schema == wanted) {
        return slot.value;
      }
    }
    return null;
  }

  /** Scans with {@code equals}, because equal schemas with a byte[] default hash differently. */
  @Nullable SchemaSlots<V> twinOf(Schema wanted) {
    for (SchemaSlots<V> slot = this; slot != null; slot = slot.older) {
      if (slot.schema.equals(wanted)) {
        return slot;
      }
    }
    return null;
  }
}
