package io.schemacache.internal.cache;

import static java.util.Objects.requireNonNull;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The values of one table, by the identity of their schemas. Thread-safe.
 *
 * <p>The latest few are read with no lock, and offered to equal schemas. Held strongly, a table has
 * no others. Held weakly, it has one schema as a rule and thousands if it merges shards, so they
 * are in a hash table that starts with one bucket; a Caffeine cache per table would take several
 * times the plans' own memory.
 *
 * @param <V> the cached value
 */
public final class SchemaEntries<V> {
  /** A backfilled snapshot chunk interleaves two shapes; the third is slack. */
  private static final int LATEST = 3;

  /**
   * A schema and its value.
   *
   * @param <V> the cached value
   */
  public static final class Shape<V> extends WeakReference<Schema> {

    /** Its table's shapes, which need not hold it any more. */
    private final SchemaEntries<V> all;

    public final TableId table;
    public final V value;
    public final int weight;
    private final int hash;

    /** The schema, if it is held strongly. */
    private final @Nullable Schema held;

    private @Nullable Shape<V> next;

    /** Holds the schema strongly, unless there is a queue for when it has been collected. */
    public Shape(
        SchemaEntries<V> all,
        TableId table,
        Schema schema,
        V value,
        int weight,
        @Nullable ReferenceQueue<Schema> queue) {
      super(schema, queue);

      this.all = all;
      this.table = table;
      this.value = value;
      this.weight = weight;
      this.hash = System.identityHashCode(schema);
      this.held = queue == null ? schema : null;
    }
  }

  /**
   * What a cache keeps for a table. With many tables, a hit costs what they take in the CPU's
   * caches, so a table with one schema that is held strongly has this small object alone.
   *
   * @param <V> the cached value
   */
  public static final class Head<V> {
    private final @Nullable Schema held;
    private final V value;
    private final int weight;

    /** The newest shape, or null if this stands alone. */
    private final @Nullable Shape<V> newest;

    private Head(Shape<V> newest, boolean alone) {
      this.held = newest.held;
      this.value = newest.value;
      this.weight = newest.weight;
      this.newest = alone ? null : newest;
    }

    /** Returns the value of this very schema, or null. */
    public @Nullable V valueOf(Schema schema) {
      if (held == schema || (newest != null && newest.get() == schema)) {
        return value;
      }
      Shape<V> other = newest == null ? null : newest.all.same(schema);
      return other == null ? null : other.value;
    }

    public long weight() {
      return newest == null ? weight : newest.all.weight();
    }

    /** Returns all of the table's shapes, which it makes anew if it stands alone. */
    public SchemaEntries<V> shapes(TableId table) {
      if (newest != null) {
        return newest.all;
      }
      SchemaEntries<V> all = new SchemaEntries<>();
      Schema schema = requireNonNull(held);
      all.add(schema, new Shape<>(all, table, schema, value, weight, null), null);
      return all;
    }
  }

  /** Newest first, and no two of them equal. The array is replaced, never changed. */
  private volatile Shape<V>[] latest = newArray(0);

  private @Nullable Shape<V>[] buckets = newArray(1);
  private int size;
  private long weight;

  public @Nullable Shape<V> same(Schema schema) {
    for (Shape<V> shape : latest) {
      if (shape.get() == schema) {
        return shape;
      }
    }
    return lookUp(schema);
  }

  public @Nullable Shape<V> twinOf(Schema schema) {
    for (Shape<V> shape : latest) {
      Schema known = shape.get();
      if (known != null && SchemaTraits.areTwins(known, schema)) {
        return shape;
      }
    }
    return null;
  }

  /**
   * Makes a shape the newest, in place of its twin if it has one, and of an earlier shape of its
   * schema.
   */
  public synchronized void add(Schema schema, Shape<V> added, @Nullable Shape<V> twin) {
    Shape<V> replaced = lookUp(schema);
    if (replaced != null) {
      remove(replaced);
    }
    if (size == 2 * buckets.length) {
      grow();
    }
    link(added);
    size++;
    weight += added.weight;
    List<Shape<V>> newest = new ArrayList<>(LATEST);
    newest.add(added);
    for (Shape<V> shape : latest) {
      if (shape != twin && newest.size() < LATEST) {
        newest.add(shape);
      } else if (shape.held != null) {
        remove(shape);
      }
    }
    latest = newest.toArray(newArray(0));
  }

  /** Does nothing if the shape belongs to an earlier entry of this table. */
  public synchronized void remove(Shape<?> removed) {
    int bucket = removed.hash & (buckets.length - 1);
    Shape<V> previous = null;
    for (Shape<V> shape = buckets[bucket]; shape != null; shape = shape.next) {
      if (shape == removed) {
        if (previous == null) {
          buckets[bucket] = shape.next;
        } else {
          previous.next = shape.next;
        }
        latest =
            Arrays.stream(latest)
                .filter(other -> other != removed)
                .toArray(SchemaEntries::newArray);
        size--;
        weight -= shape.weight;
        return;
      }
      previous = shape;
    }
  }

  /**
   * Returns the head of the newest shape, or of any if that has been removed, or null if there is
   * none.
   */
  public synchronized @Nullable Head<V> head() {
    for (Shape<V> shape : latest.length > 0 ? latest : buckets) {
      if (shape != null) {
        return new Head<>(shape, size == 1 && shape.held != null);
      }
    }
    return null;
  }

  public synchronized long weight() {
    return weight;
  }

  private synchronized @Nullable Shape<V> lookUp(Schema schema) {
    Shape<V> shape = buckets[System.identityHashCode(schema) & (buckets.length - 1)];
    while (shape != null && shape.get() != schema) {
      shape = shape.next;
    }
    return shape;
  }

  private void grow() {
    @Nullable Shape<V>[] old = buckets;
    buckets = newArray(2 * old.length);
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
  private static <V> Shape<V>[] newArray(int count) {
    return (Shape<V>[]) new Shape<?>[count];
  }
}
