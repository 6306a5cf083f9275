package io.schemacache;

import io.schemacache.internal.cache.SchemaTraits;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The values of one table's most recent schemas, newest first. An immutable linked list. */
final class SchemaSlots<V> {
  /** A backfilled snapshot chunk interleaves two shapes; the third slot is slack. */
  private static final int CAPACITY = 3;

  private final Schema schema;
  private final V value;
  private final int weight;
  private final @Nullable SchemaSlots<V> older;

  private SchemaSlots(Schema schema, V value, int weight, @Nullable SchemaSlots<V> older) {
    this.schema = schema;
    this.value = value;
    this.weight = weight;
    this.older = older;
  }

  /** Puts a schema in front, dropping the oldest if the slots are full. */
  static <V> SchemaSlots<V> push(
      @Nullable SchemaSlots<V> slots, Schema schema, V value, int weight) {
    return new SchemaSlots<>(schema, value, weight, copy(slots, null, CAPACITY - 1));
  }

  /** Puts a schema in front, in place of its twin. */
  SchemaSlots<V> replace(SchemaSlots<V> twin, Schema schema) {
    return new SchemaSlots<>(schema, twin.value, twin.weight, copy(this, twin, CAPACITY - 1));
  }

  private static <V> @Nullable SchemaSlots<V> copy(
      @Nullable SchemaSlots<V> slots, @Nullable SchemaSlots<V> skipped, int room) {
    if (slots == null || room == 0) {
      return null;
    }
    return slots == skipped
        ? copy(slots.older, null, room)
        : new SchemaSlots<>(
            slots.schema, slots.value, slots.weight, copy(slots.older, skipped, room - 1));
  }

  V value() {
    return value;
  }

  long totalWeight() {
    return weight + (older == null ? 0 : older.totalWeight());
  }

  @Nullable SchemaSlots<V> sameAs(Schema wanted) {
    return schema == wanted ? this : older == null ? null : older.sameAs(wanted);
  }

  @Nullable SchemaSlots<V> twinOf(Schema wanted) {
    return SchemaTraits.areTwins(schema, wanted)
        ? this
        : older == null ? null : older.twinOf(wanted);
  }
}
