package io.schemacache.internal.output;

import io.schemacache.CacheStats;
import io.schemacache.SchemaInferenceCache;
import io.schemacache.internal.cache.Budget;
import io.schemacache.internal.plan.Plan;
import io.schemacache.internal.runtime.CacheOptions;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A stage's plans, by table and Connect schema. The last one found is remembered, since records
 * come in runs of one table, and the thread-safe cache's cost shows in a narrow row's time.
 */
public final class SchemaPlans<P extends Plan> {
  private final SchemaInferenceCache<P> cache;

  /** Immutable, and only ever used for its own schema, so a racing invalidation does no harm. */
  private @Nullable Lookup<P> last;

  public SchemaPlans(CacheOptions options) {
    this.cache = options.newCache(Budget.ROW_PLANS.bytes(), Plan::bytes);
  }

  /** For one thread at a time, unlike the other methods. */
  public @Nullable P find(TableId table, Schema schema) {
    Lookup<P> known = last;
    if (known != null && known.schema == schema && known.table.equals(table)) {
      return known.plan;
    }
    P plan = cache.getIfPresent(table, schema);
    if (plan != null) {
      last = new Lookup<>(table, schema, plan);
    }
    return plan;
  }

  /** The plan must not refer to its schema. */
  public void put(TableId table, Schema schema, P plan) {
    last = null;
    cache.put(table, schema, plan);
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

  private static final class Lookup<P> {
    final TableId table;
    final Schema schema;
    final P plan;

    Lookup(TableId table, Schema schema, P plan) {
      this.table = table;
      this.schema = schema;
      this.plan = plan;
    }
  }
}
