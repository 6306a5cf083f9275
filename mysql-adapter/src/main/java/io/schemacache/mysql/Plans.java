package io.schemacache.mysql;

import io.schemacache.CacheStats;
import io.schemacache.SchemaInferenceCache;
import io.schemacache.internal.RowPlan;
import io.schemacache.internal.RowPlanner;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * A decorator's row plans. The last one used is remembered, since records come in runs of one
 * table, and the thread-safe cache costs a narrow row a tenth of its time.
 */
final class Plans {
  private final SchemaInferenceCache<RowPlan> cache;
  private final SchemaDataTypeInference inference;
  private final RowPlanner planner;
  private final AtomicLong repeats = new AtomicLong();

  /** Immutable, and only ever used for its own schema, so a racing invalidation does no harm. */
  private @Nullable Lookup last;

  Plans(
      SchemaInferenceCache<RowPlan> cache, SchemaDataTypeInference inference, RowPlanner planner) {
    this.cache = cache;
    this.inference = inference;
    this.planner = planner;
  }

  /** Returns the plan for a row's schema. For one thread at a time, unlike the other methods. */
  RowPlan planFor(TableId table, Struct row) {
    Lookup known = last;
    if (known != null && known.schema == row.schema() && known.table.equals(table)) {
      repeats.lazySet(repeats.get() + 1);
      return known.plan;
    }
    return lookUp(table, row);
  }

  void invalidate(TableId table) {
    last = null;
    cache.invalidate(table);
  }

  CacheStats stats() {
    return cache.stats();
  }

  /** Returns the number of hits that did not reach the cache. */
  long repeats() {
    return repeats.get();
  }

  private RowPlan lookUp(TableId table, Struct row) {
    boolean[] loaded = {false};
    RowPlan plan =
        cache.get(
            table,
            row.schema(),
            schema -> {
              loaded[0] = true;
              return planner.plan(schema, inference.infer(row, schema));
            });
    // Only a hit proves that the schema is one that the cache keeps, and so cannot change.
    last = loaded[0] ? null : new Lookup(table, row.schema(), plan);
    return plan;
  }

  private static final class Lookup {
    final TableId table;
    final Schema schema;
    final RowPlan plan;

    Lookup(TableId table, Schema schema, RowPlan plan) {
      this.table = table;
      this.schema = schema;
      this.plan = plan;
    }
  }
}
