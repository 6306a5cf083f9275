package io.schemacache.internal.cache;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The values of one table, by the identity of weakly held schemas. Thread-safe. A table has one
 * schema as a rule and thousands if it merges shards, so this is a hash table that starts with one
 * bucket; a Caffeine cache per table would take several times the plans' own memory.
 */
final class LiveShapes<V> {
  /** A backfilled snapshot chunk interleaves two shapes; the third is slack. */
  private static final int TWIN_CANDIDATES = 3;

  private static final int TABLE_BYTES = 320;
  private static final int SHAPE_BYTES = 96;

  static final class Shape<V> extends WeakReference<Schema> {
    final TableId table;
    private final int hash;
    private final V value;
    private final long bytes;
    private @Nullable Shape<V> next;

    private Shape(Schema schema, ReferenceQueue<Schema> queue, TableId table, V value, long bytes) {
      super(schema, queue);
      this.table = table;
      this.hash = System.identityHashCode(schema);
      this.value = value;
      this.bytes = bytes;
    }
  }

  private final TableId table;

  /** The latest shapes with distinct values, newest first. */
  private final List<Shape<V>> latest = new ArrayList<>(1);

  private @Nullable Shape<V>[] buckets = newBuckets(1);
  private int size;
  private long bytes;

  LiveShapes(TableId table) {
    this.table = table;
    this.bytes =
        TABLE_BYTES
            + SchemaTraits.bytes(table.getTableName())
            + SchemaTraits.bytes(table.getSchemaName());
  }

  synchronized @Nullable V valueOfSame(Schema schema) {
    Shape<V> shape = shapeOf(schema);
    return shape == null ? null : shape.value;
  }

  synchronized @Nullable V valueOfTwin(Schema schema) {
    for (Shape<V> shape : latest) {
      Schema known = shape.get();
      if (known != null && SchemaTraits.areTwins(known, schema)) {
        return shape.value;
      }
    }
    return null;
  }

  synchronized void put(Schema schema, V value, long valueBytes, ReferenceQueue<Schema> queue) {
    Shape<V> added = new Shape<>(schema, queue, table, value, SHAPE_BYTES + valueBytes);
    Shape<V> replaced = shapeOf(schema);
    if (replaced != null) {
      remove(replaced);
    }
    if (size == 2 * buckets.length) {
      grow();
    }
    link(added);
    size++;
    bytes += added.bytes;
    latest.removeIf(shape -> shape.value == value);
    if (latest.size() == TWIN_CANDIDATES) {
      latest.remove(TWIN_CANDIDATES - 1);
    }
    latest.add(0, added);
  }

  /** Does nothing if the shape belongs to an earlier entry of this table. */
  synchronized void remove(Shape<?> removed) {
    int bucket = removed.hash & (buckets.length - 1);
    Shape<V> previous = null;
    for (Shape<V> shape = buckets[bucket]; shape != null; shape = shape.next) {
      if (shape == removed) {
        if (previous == null) {
          buckets[bucket] = shape.next;
        } else {
          previous.next = shape.next;
        }
        latest.remove(shape);
        size--;
        bytes -= shape.bytes;
        return;
      }
      previous = shape;
    }
  }

  synchronized boolean isEmpty() {
    return size == 0;
  }

  synchronized long bytes() {
    return bytes + 8L * buckets.length;
  }

  private @Nullable Shape<V> shapeOf(Schema schema) {
    // One bucket needs no hash, which would have to be fetched from a cold schema.
    int bucket = buckets.length == 1 ? 0 : System.identityHashCode(schema) & (buckets.length - 1);
    Shape<V> shape = buckets[bucket];
    while (shape != null && shape.get() != schema) {
      shape = shape.next;
    }
    return shape;
  }

  private void grow() {
    @Nullable Shape<V>[] old = buckets;
    buckets = newBuckets(2 * old.length);
    for (Shape<V> shape : old) {
      while (shape != null) {
        Shape<V> next = shape.next;
        link(shape);
        shape = next;
      }
    }
  }

  private void link(Shape<V> shape) {
    int bucket = shape.hash & (buckets.length - 1);
    shape.next = buckets[bucket];
    buckets[bucket] = shape;
  }

  @SuppressWarnings("unchecked")
  private static <V> @Nullable Shape<V>[] newBuckets(int count) {
    return (Shape<V>[]) new Shape<?>[count];
  }
}
