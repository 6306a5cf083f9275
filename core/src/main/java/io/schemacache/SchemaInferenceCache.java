package io.schemacache;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.cache.NewestSchemas;
import io.schemacache.internal.cache.Preconditions;
import io.schemacache.internal.cache.SchemaEntries;
import io.schemacache.internal.cache.SchemaEntries.Head;
import io.schemacache.internal.cache.SchemaEntries.Shape;
import io.schemacache.internal.cache.SchemaTraits;
import io.schemacache.internal.cache.TableCache;
import io.schemacache.internal.reflect.Failures;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.ReferenceQueue;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A bounded, thread-safe cache of one value per table and Debezium schema, such as a row type.
 *
 * <p>A value is only ever returned for the schema that it was loaded from, or an equal one. So a
 * table that changes shape gets the right value with no invalidation; invalidating frees memory.
 *
 * <p>Whole tables are evicted, by count or by weight. Each keeps its three most recent distinct
 * schemas, and an equal instance replaces its twin, so a snapshot's many copies of one schema push
 * nothing out. With {@link Builder#weakSchemas}, it keeps a value for every schema that is alive
 * instead. A schema that is or contains a mutable {@code SchemaBuilder} is loaded every time.
 *
 * <p>The cache starts no thread and needs no closing. Serialization keeps its settings; the copy
 * starts empty, with zero counters.
 *
 * @param <V> the cached value, which must depend on the schema alone
 */
public final class SchemaInferenceCache<V> implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The default of {@link Builder#maximumSize}. */
  public static final long DEFAULT_MAXIMUM_SIZE = 10_000;

  /** A weight if there is a weigher, and otherwise a number of tables. */
  private final long maximum;

  private final @Nullable SchemaWeigher<? super V> weigher;
  private final boolean caseInsensitiveTableIds;

  private final boolean weakSchemas;

  /** Each table's newest shape, which leads to the others. */
  private final transient TableCache<Head<V>> tables;

  /*
   * For weak schemas. A table's entry goes when its last schema does, and Caffeine bounds the rest. A snapshot drops each
   * chunk's schema just before it brings an equal one, so the newest few are kept alive, to be compared with.
   */
  private final transient ReferenceQueue<Schema> collected = new ReferenceQueue<>();
  private final transient NewestSchemas newest = new NewestSchemas();

  private final transient Set<Thread> loading = ConcurrentHashMap.newKeySet();
  private final transient MethodHandle onMiss = findMiss();
  private final transient LongAdder hits = new LongAdder();
  private final transient LongAdder misses = new LongAdder();
  private final transient LongAdder loadNanos = new LongAdder();

  private SchemaInferenceCache(
      long maximum,
      @Nullable SchemaWeigher<? super V> weigher,
      boolean caseInsensitiveTableIds,
      boolean weakSchemas) {
    this.weakSchemas = weakSchemas;
    this.maximum = maximum;
    this.weigher = weigher;
    this.caseInsensitiveTableIds = caseInsensitiveTableIds;
    this.tables =
        weigher == null
            ? TableCache.ofSize(maximum, caseInsensitiveTableIds)
            : TableCache.ofWeight(maximum, Head::weight, caseInsensitiveTableIds);
  }

  /** Returns a builder with the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns the value for a table's schema, loading it if it is absent.
   *
   * <p>Concurrent calls for one table wait for a single load. Whatever the loader throws reaches
   * the caller, and nothing is cached.
   *
   * @throws NullPointerException if the loader returns null
   * @throws IllegalStateException if a loader of this cache makes this call
   */
  public V get(TableId tableId, Schema schema, Function<? super Schema, ? extends V> loader) {
    refuseReentry(tableId);
    requireNonNull(schema, "schema");
    Head<V> head = tables.get(tableId);
    V same = head == null ? null : head.valueOf(schema);
    if (same == null) {
      return miss(tableId, schema, loader);
    }
    hits.increment();
    return same;
  }

  /** Returns the value for a table's schema or an equal one, or null. Counts a hit or a miss. */
  public @Nullable V getIfPresent(TableId tableId, Schema schema) {
    requireNonNull(schema, "schema");
    Head<V> head = tables.get(tableId);
    V value = head == null ? null : head.valueOf(schema);
    if (head != null && value == null) {
      value = adoptTwin(tableId, schema, head.shapes(tableId));
    }
    (value == null ? misses : hits).increment();
    return value;
  }

  /**
   * Adds or replaces the value for a table's schema. Unlike {@link #get}, this keeps a value for a
   * schema that contains a {@code SchemaBuilder}: the caller answers for it staying right.
   *
   * @throws IllegalStateException if a loader of this cache makes this call
   */
  public void put(TableId tableId, Schema schema, V value) {
    refuseReentry(tableId);
    int weight = weigh(requireNonNull(schema, "schema"), requireNonNull(value, "value"));
    update(
        tableId,
        schema,
        (table, shapes) -> add(shapes, table, schema, value, weight, shapes.twinOf(schema)));
  }

  /** Drops every value of one table. Does nothing if the table is not cached. */
  public void invalidate(TableId tableId) {
    refuseReentry(tableId);
    tables.invalidate(tableId);
    newest.release(tables.keyOf(tableId)::equals);
  }

  /** Drops every table. The counters keep their values. */
  public void invalidateAll() {
    refuseReentry("all tables");
    tables.invalidateAll();
    newest.release(table -> true);
  }

  /** Returns a snapshot of the counters. */
  public CacheStats stats() {
    return CacheStats.of(
        hits.sum(),
        misses.sum(),
        loadNanos.sum(),
        tables.evictionCount(),
        tables.invalidationCount(),
        tables.size());
  }

  /**
   * The JIT never inlines a handle that is no constant. Many misses at the start would otherwise
   * make {@code get} too large to be inlined itself, and every later hit a fifth slower.
   */
  @SuppressWarnings("unchecked")
  private V miss(TableId id, Schema schema, Function<? super Schema, ? extends V> loader) {
    try {
      return (V) onMiss.invokeExact(this, id, schema, loader);
    } catch (Throwable t) {
      throw Failures.rethrow(t);
    }
  }

  private static MethodHandle findMiss() {
    try {
      return MethodHandles.lookup()
          .findVirtual(
              SchemaInferenceCache.class,
              "adoptOrLoad",
              MethodType.methodType(Object.class, TableId.class, Schema.class, Function.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  @SuppressWarnings("UnusedMethod") // See miss.
  private V adoptOrLoad(TableId id, Schema schema, Function<? super Schema, ? extends V> loader) {
    if (!SchemaTraits.isImmutable(schema)) {
      return load(id, schema, loader);
    }
    return update(
        id,
        schema,
        (table, shapes) -> {
          Shape<V> twin = shapes.twinOf(schema);
          if (twin != null) {
            hits.increment();
            return add(shapes, table, schema, twin.value, twin.weight, twin);
          }
          V value = load(table, schema, loader);
          return add(shapes, table, schema, value, weigh(schema, value), null);
        });
  }

  /**
   * A weakly held twin may be collected before this schema, which therefore gets an entry of its
   * own.
   */
  private @Nullable V adoptTwin(TableId id, Schema schema, SchemaEntries<V> known) {
    Shape<V> twin = known.twinOf(schema);
    if (twin != null && weakSchemas && !isLoading()) {
      update(
          id, schema, (table, shapes) -> add(shapes, table, schema, twin.value, twin.weight, twin));
    }
    return twin == null ? null : twin.value;
  }

  /**
   * Has a function add a schema to a table, under that table's lock, and weighs the table again.
   */
  private V update(TableId id, Schema schema, BiFunction<TableId, SchemaEntries<V>, V> addition) {
    AtomicReference<V> added = new AtomicReference<>();
    tables.update(
        id,
        (table, known) -> {
          SchemaEntries<V> shapes = known == null ? new SchemaEntries<>() : known.shapes(table);
          added.set(addition.apply(table, shapes));
          return shapes.head();
        });
    if (weakSchemas) {
      newest.keep(tables.keyOf(id), schema);
      forgetCollected();
    }
    return requireNonNull(added.get());
  }

  private V add(
      SchemaEntries<V> shapes,
      TableId table,
      Schema schema,
      V value,
      int weight,
      @Nullable Shape<V> twin) {
    shapes.add(
        schema,
        new Shape<>(shapes, table, schema, value, weight, weakSchemas ? collected : null),
        twin);
    return value;
  }

  private void forgetCollected() {
    for (Object dead = collected.poll(); dead != null; dead = collected.poll()) {
      Shape<?> shape = (Shape<?>) dead;
      tables.update(
          shape.table,
          (table, head) -> {
            if (head == null) {
              return null;
            }
            SchemaEntries<V> shapes = head.shapes(table);
            shapes.remove(shape);
            return shapes.head();
          });
    }
  }

  private boolean isLoading() {
    return !loading.isEmpty() && loading.contains(Thread.currentThread());
  }

  private V load(TableId table, Schema schema, Function<? super Schema, ? extends V> loader) {
    misses.increment();
    long start = System.nanoTime();
    try {
      loading.add(Thread.currentThread());
      return requireNonNull(
          loader.apply(schema), () -> "The loader returned null for table " + table);
    } finally {
      loading.remove(Thread.currentThread());
      loadNanos.add(System.nanoTime() - start);
    }
  }

  private int weigh(Schema schema, V value) {
    return weigher == null
        ? 0
        : (int) Preconditions.requireAtLeast("A weight", weigher.weigh(schema, value), 0);
  }

  /** A load holds a lock of the map, so a write from inside it would hang or fail by chance. */
  private void refuseReentry(Object target) {
    if (isLoading()) {
      throw new IllegalStateException(
          "A loader re-entered its own SchemaInferenceCache, for "
              + target
              + ". Get that value before the call, or use a second cache.");
    }
  }

  private Object readResolve() {
    return new SchemaInferenceCache<V>(maximum, weigher, caseInsensitiveTableIds, weakSchemas);
  }

  /** Configures a {@link SchemaInferenceCache}. */
  public static final class Builder {
    private OptionalLong maximumSize = OptionalLong.empty();
    private boolean caseInsensitiveTableIds;

    private boolean weakSchemas;

    private Builder() {}

    /**
     * Sets how many tables are kept; 10,000 by default.
     *
     * @throws IllegalArgumentException if {@code tables} is less than 1
     */
    public Builder maximumSize(long tables) {
      this.maximumSize = OptionalLong.of(Preconditions.requireAtLeast("maximumSize", tables, 1));
      return this;
    }

    /** Sets whether ids that differ only in letter case are one table; false by default. */
    public Builder caseInsensitiveTableIds(boolean enabled) {
      this.caseInsensitiveTableIds = enabled;
      return this;
    }

    /**
     * Sets whether schemas are held weakly; false by default. The cache then keeps no schema alive
     * but the newest 2 MiB, and has a value for every live schema of a table, such as one for each
     * shard. <b>A value must not refer to its schema,</b> or neither is ever collected.
     */
    public Builder weakSchemas(boolean enabled) {
      this.weakSchemas = enabled;
      return this;
    }

    /** Returns a new, empty cache that is bounded by its number of tables. */
    public <V> SchemaInferenceCache<V> build() {
      return new SchemaInferenceCache<>(
          maximumSize.orElse(DEFAULT_MAXIMUM_SIZE), null, caseInsensitiveTableIds, weakSchemas);
    }

    /**
     * Returns a new, empty cache that is bounded by the total weight of its values.
     *
     * @throws IllegalArgumentException if {@code maximumWeight} is less than 1
     * @throws IllegalStateException if {@link #maximumSize} was set
     */
    public <V> SchemaInferenceCache<V> buildWeighted(
        long maximumWeight, SchemaWeigher<? super V> weigher) {
      if (maximumSize.isPresent()) {
        throw new IllegalStateException("maximumSize cannot be combined with a maximum weight");
      }
      return new SchemaInferenceCache<>(
          Preconditions.requireAtLeast("maximumWeight", maximumWeight, 1),
          requireNonNull(weigher, "weigher"),
          caseInsensitiveTableIds,
          weakSchemas);
    }
  }
}
