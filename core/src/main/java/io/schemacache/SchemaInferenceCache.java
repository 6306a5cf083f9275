package io.schemacache;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.schemacache.internal.Arguments;
import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A bounded, thread-safe cache of one value per table and Debezium schema, such as a row type.
 *
 * <p>A value is only ever returned for the schema that it was loaded from, or an equal one. So a
 * table that changes shape gets the right value with no invalidation; invalidating frees memory.
 *
 * <p>The bound counts tables. Each keeps its three most recent distinct schemas, and an equal
 * instance replaces its twin, so a snapshot's many copies of one schema push nothing out. A schema
 * that is or contains a mutable {@link SchemaBuilder} is loaded every time.
 *
 * <p>The cache starts no thread, needs no closing, and is not serializable.
 *
 * @param <V> the cached value, which must depend on the schema alone
 */
public final class SchemaInferenceCache<V> {
  /** The default of {@link Builder#maximumSize}. */
  public static final long DEFAULT_MAXIMUM_SIZE = 10_000;

  private final Cache<TableId, SchemaSlots<V>> tables;
  private final boolean caseInsensitiveTableIds;
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();
  private final LongAdder evictions = new LongAdder();
  private final LongAdder invalidations = new LongAdder();

  private SchemaInferenceCache(Builder builder) {
    this.caseInsensitiveTableIds = builder.caseInsensitiveTableIds;
    this.tables =
        Caffeine.newBuilder()
            .maximumSize(builder.maximumSize)
            .executor(Runnable::run)
            .evictionListener((table, slots, cause) -> evictions.increment())
            .build();
  }

  /** Returns a builder with the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns the value for a table's schema, loading it if it is absent.
   *
   * <p>Concurrent calls for one table wait for a single load. The loader must not use this cache.
   * Whatever it throws reaches the caller, and nothing is cached.
   *
   * @throws NullPointerException if the loader returns null
   */
  public V get(TableId tableId, Schema schema, Function<? super Schema, ? extends V> loader) {
    TableId key = normalize(tableId);
    SchemaSlots<V> slots = tables.getIfPresent(key);
    V value = slots == null ? null : slots.valueOfSame(schema);
    if (value == null) {
      return adoptOrLoad(key, requireNonNull(schema, "schema"), loader);
    }
    hits.increment();
    return value;
  }

  /** Drops every value of one table. Does nothing if the table is not cached. */
  public void invalidate(TableId tableId) {
    if (tables.asMap().remove(normalize(tableId)) != null) {
      invalidations.increment();
    }
  }

  /** Drops every table. The counters keep their values. */
  public void invalidateAll() {
    tables.asMap().keySet().forEach(this::invalidate);
  }

  /** Returns a snapshot of the counters. */
  public CacheStats stats() {
    return new CacheStats(
        hits.sum(), misses.sum(), evictions.sum(), invalidations.sum(), tables.estimatedSize());
  }

  private V adoptOrLoad(TableId key, Schema schema, Function<? super Schema, ? extends V> loader) {
    if (!isImmutable(schema)) {
      return load(key, schema, loader);
    }
    SchemaSlots<V> updated =
        tables
            .asMap()
            .compute(
                key,
                (table, slots) -> {
                  SchemaSlots<V> twin = slots == null ? null : slots.twinOf(schema);
                  if (twin == null) {
                    return SchemaSlots.push(slots, schema, load(table, schema, loader), null);
                  }
                  hits.increment();
                  return SchemaSlots.push(slots, schema, twin.value(), twin);
                });
    return updated.value();
  }

  private V load(TableId table, Schema schema, Function<? super Schema, ? extends V> loader) {
    misses.increment();
    return requireNonNull(
        loader.apply(schema), () -> "The loader returned null for table " + table);
  }

  private static boolean isImmutable(@Nullable Schema schema) {
    if (schema == null) {
      return true;
    }
    if (schema.getClass() != ConnectSchema.class) {
      return false;
    }
    switch (schema.type()) {
      case STRUCT:
        return schema.fields().stream().allMatch(field -> isImmutable(field.schema()));
      case MAP:
        return isImmutable(schema.keySchema()) && isImmutable(schema.valueSchema());
      case ARRAY:
        return isImmutable(schema.valueSchema());
      default:
        return true;
    }
  }

  private TableId normalize(TableId id) {
    requireNonNull(id, "tableId");
    if (!caseInsensitiveTableIds) {
      return id;
    }
    String table = id.getTableName().toLowerCase(Locale.ROOT);
    if (id.getSchemaName() == null) {
      return TableId.tableId(table);
    }
    String database = id.getSchemaName().toLowerCase(Locale.ROOT);
    return id.getNamespace() == null
        ? TableId.tableId(database, table)
        : TableId.tableId(id.getNamespace().toLowerCase(Locale.ROOT), database, table);
  }

  /** Configures a {@link SchemaInferenceCache}. */
  public static final class Builder {
    private long maximumSize = DEFAULT_MAXIMUM_SIZE;
    private boolean caseInsensitiveTableIds;

    private Builder() {}

    /**
     * Sets how many tables are kept; 10,000 by default.
     *
     * @throws IllegalArgumentException if {@code tables} is less than 1
     */
    public Builder maximumSize(long tables) {
      this.maximumSize = Arguments.requireAtLeast("maximumSize", tables, 1);
      return this;
    }

    /** Sets whether ids that differ only in letter case are one table; false by default. */
    public Builder caseInsensitiveTableIds(boolean enabled) {
      this.caseInsensitiveTableIds = enabled;
      return this;
    }

    /** Returns a new, empty cache. */
    public <V> SchemaInferenceCache<V> build() {
      return new SchemaInferenceCache<>(this);
    }
  }
}
