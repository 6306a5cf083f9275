package io.schemacache.internal.output.event.inference;

import io.schemacache.CacheStats;
import io.schemacache.SchemaInferenceCache;
import io.schemacache.internal.cache.Budget;
import io.schemacache.internal.cache.SchemaTraits;
import io.schemacache.internal.output.event.delegate.KnownInference;
import io.schemacache.internal.runtime.CacheOptions;
import java.util.concurrent.atomic.LongAdder;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Gives exactly an inference's types, and calls it as seldom as it can. Thread-safe. */
public final class RowTypeCache {

  private final SchemaDataTypeInference inference;
  private final CacheOptions options;
  private final boolean caching;
  private volatile SchemaInferenceCache<RowTypeVariants> cache;
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();
  private final LongAdder loadNanos = new LongAdder();

  /**
   * Creates an empty cache, which passes every call on unless the inference is known, or declared,
   * to ignore values.
   */
  public RowTypeCache(SchemaDataTypeInference inference, CacheOptions options) {
    this.inference = inference;
    this.options = options;
    this.caching = options.inferenceIgnoresValues() || KnownInference.isKnown(inference);
    this.cache =
        options.newCache(
            Budget.ROW_TYPES.bytes() + Budget.ROW_PLANS.bytes(), RowTypeVariants::bytes);
  }

  public boolean isCaching() {
    return caching;
  }

  /** Tells whoever has just wrapped an inference if that has no effect. */
  public void warnUnlessCaching() {
    if (!caching) {
      LoggerFactory.getLogger(RowTypeCache.class)
          .warn("Schema Cache: {}.", KnownInference.explainUnknown(inference));
    }
  }

  /** Starts again, within the share that row plans leave. */
  public void makeRoomForRowPlans() {
    cache = options.newCache(Budget.ROW_TYPES.bytes(), RowTypeVariants::bytes);
  }

  public DataType infer(@Nullable Object value, Schema schema) {
    if (!caching
        || value == null
        || value.getClass() != Struct.class
        || ((Struct) value).schema() != schema) {
      return inference.infer(value, schema);
    }
    Struct row = (Struct) value;
    TableId table = TableId.tableId(String.valueOf(schema.name()));
    RowTypeVariants known = cache.getIfPresent(table, schema);
    DataType type = known == null ? null : known.typeOf(row);
    if (type != null) {
      hits.increment();
      return type;
    }
    type = load(row);
    if (known != null || SchemaTraits.isImmutable(schema)) {
      RowTypeVariants more = known == null ? RowTypeVariants.of(row, type) : known.with(row, type);
      if (more != null && more != known) {
        cache.put(table, schema, more);
      }
    }
    return type;
  }

  public CacheStats stats() {
    CacheStats tables = cache.stats();
    return CacheStats.of(
        hits.sum(),
        misses.sum(),
        loadNanos.sum(),
        tables.evictionCount(),
        tables.invalidationCount(),
        tables.size());
  }

  private DataType load(Struct row) {
    misses.increment();
    long start = System.nanoTime();
    try {
      return inference.infer(row, row.schema());
    } finally {
      loadNanos.add(System.nanoTime() - start);
    }
  }
}
