package io.schemacache.internal.event;

import io.schemacache.internal.cache.Budget;
import io.schemacache.internal.cache.LiveSchemaCache;
import io.schemacache.internal.cache.TableCache;
import io.schemacache.internal.row.RowPlan;
import io.schemacache.internal.row.RowPlanner;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * A decorator's row plans. The last one used is remembered, since records come in runs of one
 * table, and the thread-safe cache's cost shows in a narrow row's time.
 */
final class RowPlans {

  private final LiveSchemaCache<RowPlan> cache;
  private final SchemaDataTypeInference inference;
  private final RowPlanner planner;

  // Written by one thread at a time; read by the metrics thread.
  private final AtomicLong hits = new AtomicLong();
  private final AtomicLong misses = new AtomicLong();

  /** Immutable, and only ever used for its own schema, so a racing invalidation does no harm. */
  private @Nullable Lookup last;

  RowPlans(Options options, SchemaDataTypeInference inference, RowPlanner planner) {
    this.cache =
        new LiveSchemaCache<>(
            options.maximumSize(),
            Budget.ROW_PLANS,
            RowPlan::bytes,
            options.caseInsensitiveTableIds());
    this.inference = inference;
    this.planner = planner;
  }

  /** Returns the plan for a row's schema. For one thread at a time, unlike the other methods. */
  RowPlan planFor(TableId table, Struct row) {
    Schema schema = row.schema();
    Lookup known = last;
    if (known != null && known.schema == schema && known.table.equals(table)) {
      return hit(known.plan);
    }
    RowPlan plan = cache.find(table, schema);
    if (plan != null) {
      last = new Lookup(table, schema, plan);
      return hit(plan);
    }
    misses.incrementAndGet();
    plan = planner.plan(schema, inference.infer(row, schema));
    if (RowPlanner.isSettled(schema)) {
      cache.put(table, schema, plan);
    }
    return plan;
  }

  void invalidate(TableId table) {
    last = null;
    cache.invalidate(table);
  }

  long hitCount() {
    return hits.get();
  }

  long missCount() {
    return misses.get();
  }

  TableCache<?> tables() {
    return cache.tables();
  }

  private RowPlan hit(RowPlan plan) {
    if (plan.savesWork()) {
      hits.lazySet(hits.get() + 1);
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
