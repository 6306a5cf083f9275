package io.schemacache.internal.output.event.row;

import io.schemacache.CacheStats;
import io.schemacache.SchemaInferenceCache;
import io.schemacache.internal.runtime.Counters;
import io.schemacache.internal.runtime.Counters.Count;
import java.util.function.BiFunction;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * A decorator's row plans. The last one used is remembered, since records come in runs of one
 * table, and the thread-safe cache's cost shows in a narrow row's time.
 */
public final class RowPlans {

  private final SchemaInferenceCache<RowPlan> cache;
  private final BiFunction<TableId, Struct, RowPlan> planner;

  private final Counters counters;

  /** Immutable, and only ever used for its own schema, so a racing invalidation does no harm. */
  private @Nullable Lookup last;

  public RowPlans(
      SchemaInferenceCache<RowPlan> cache,
      BiFunction<TableId, Struct, RowPlan> planner,
      Counters counters) {
    this.counters = counters;
    this.cache = cache;

    this.planner = planner;
  }

  /** Returns the plan for a row's schema. For one thread at a time, unlike the other methods. */
  public RowPlan planFor(TableId table, Struct row) {
    Schema schema = row.schema();
    Lookup known = last;
    if (known != null && known.schema == schema && known.table.equals(table)) {
      return hit(known.plan);
    }
    RowPlan plan = cache.getIfPresent(table, schema);
    if (plan != null) {
      last = new Lookup(table, schema, plan);
      return hit(plan);
    }
    counters.add(Count.PLAN_MISSES, 1);
    plan = planner.apply(table, row);
    if (RowPlanner.isSettled(schema)) {
      cache.put(table, schema, plan);
    }
    return plan;
  }

  public void invalidate(TableId table) {
    last = null;
    cache.invalidate(table);
  }

  /**
   * Returns the store's size, evictions and invalidations. Its look-ups are not those of records.
   */
  public CacheStats stored() {
    return cache.stats();
  }

  /** Counts as hits only the look-ups that saved work. */
  private RowPlan hit(RowPlan plan) {
    if (plan.savesWork()) {
      counters.add(Count.PLAN_HITS, 1);
    }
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
