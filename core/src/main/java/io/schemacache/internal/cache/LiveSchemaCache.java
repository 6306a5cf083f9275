package io.schemacache.internal.cache;

import java.lang.ref.ReferenceQueue;
import java.util.function.ToLongFunction;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A thread-safe cache of one value for each schema that the connector still holds, however many of
 * them share a table. A value must not refer to its schema, and a schema must not change.
 *
 * @param <V> the cached value
 */
public final class LiveSchemaCache<V> {
  /*
   * Schemas are referred to weakly: they outweigh their values twenty to one, and most are soon
   * dropped by the connector. A table's entry goes when its last schema does, and Caffeine bounds
   * the rest. A snapshot drops each chunk's schema just before it brings an equal one, so the
   * newest few are kept alive, to be compared with.
   */

  private final TableCache<LiveShapes<V>> tables;
  private final ToLongFunction<V> weigher;
  private final ReferenceQueue<Schema> collected = new ReferenceQueue<>();
  private final NewestSchemas newest = new NewestSchemas();

  /**
   * Creates a cache of at most {@code maximumSize} tables or, if that is 0, {@code maximumBytes}.
   *
   * @param weigher estimates a value's bytes
   */
  public LiveSchemaCache(
      long maximumSize, long maximumBytes, ToLongFunction<V> weigher, boolean ignoreCase) {
    this.weigher = weigher;
    this.tables =
        maximumSize > 0
            ? TableCache.ofSize(maximumSize, ignoreCase)
            : TableCache.ofWeight(maximumBytes, LiveShapes::bytes, ignoreCase);
  }

  /** Returns the value of this schema or of a recent equal one, or null. */
  public @Nullable V find(TableId table, Schema schema) {
    LiveShapes<V> shapes = tables.get(table);
    if (shapes == null) {
      return null;
    }
    V value = shapes.valueOfSame(schema);
    if (value == null) {
      value = shapes.valueOfTwin(schema);
      if (value != null) {
        put(table, schema, value);
      }
    }
    return value;
  }

  /** Adds or replaces a schema's value. */
  public void put(TableId table, Schema schema, V value) {
    forgetCollected();
    newest.keep(tables.keyOf(table), schema);
    long bytes = weigher.applyAsLong(value);
    tables.update(
        table,
        (key, known) -> {
          LiveShapes<V> shapes = known == null ? new LiveShapes<>(key) : known;
          shapes.put(schema, value, bytes, collected);
          return shapes;
        });
  }

  public void invalidate(TableId table) {
    tables.invalidate(table);
    newest.release(tables.keyOf(table));
  }

  /** Returns the tables, for their counters. */
  public TableCache<?> tables() {
    return tables;
  }

  private void forgetCollected() {
    for (Object dead = collected.poll(); dead != null; dead = collected.poll()) {
      LiveShapes.Shape<?> shape = (LiveShapes.Shape<?>) dead;
      tables.update(
          shape.table,
          (key, shapes) -> {
            if (shapes == null) {
              return null;
            }
            shapes.remove(shape);
            return shapes.isEmpty() ? null : shapes;
          });
    }
  }
}
