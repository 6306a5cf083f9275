package io.schemacache.pipeline.stage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.schemacache.CacheStats;
import io.schemacache.internal.cache.Budget;
import io.schemacache.internal.plan.Plan;
import io.schemacache.internal.runtime.CacheOptions;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.util.function.FunctionWithException;
import org.jspecify.annotations.Nullable;

/**
 * A stage's plans, within its bound. The last one found is remembered, since rows come in runs of
 * one table. For one thread, but for {@link #stored}.
 */
public final class TablePlans<P extends Plan> {
  private static final int ENTRY_BYTES = 400;

  private final Cache<Object, P> cache;
  private final AtomicLong invalidations = new AtomicLong();
  private @Nullable Object lastKey;
  private @Nullable P last;

  /** Takes the number of stores that divide the stage's memory among them. */
  public TablePlans(CacheOptions options, int stores) {
    Caffeine<Object, Object> builder = Caffeine.newBuilder().executor(Runnable::run).recordStats();
    this.cache =
        options.maximumSize() > 0
            ? builder.maximumSize(options.maximumSize()).build()
            : builder
                .maximumWeight(Budget.ROW_PLANS.bytes() / stores)
                .<Object, P>weigher((key, plan) -> Math.toIntExact(ENTRY_BYTES + plan.bytes()))
                .build();
  }

  public @Nullable P find(Object table) {
    if (!table.equals(lastKey)) {
      last = cache.getIfPresent(table);
      lastKey = table;
    }
    return last;
  }

  /**
   * Returns the plan of a row's table, which is made if need be. Returns null for any other event,
   * and drops the plan of a table that changes.
   *
   * @param planner returns null for a table that it cannot plan
   */
  public <E extends Exception> @Nullable P follow(
      Event event, FunctionWithException<TableId, @Nullable P, E> planner) throws E {
    if (!(event instanceof DataChangeEvent)) {
      forgetIfChanged(event);
      return null;
    }
    TableId table = ((DataChangeEvent) event).tableId();
    P plan = find(table);
    if (plan != null) {
      return plan;
    }
    plan = planner.apply(table);
    return plan == null ? null : put(table, plan);
  }

  /** Drops the plan of a table that this event changes, if it is one that does. */
  public void forgetIfChanged(Event event) {
    if (event instanceof SchemaChangeEvent) {
      invalidate(((SchemaChangeEvent) event).tableId());
    }
  }

  /** Stores a plan, or weighs it anew, and returns it. */
  public P put(Object table, P plan) {
    cache.put(table, plan);
    lastKey = table;
    last = plan;
    return plan;
  }

  private void invalidate(Object table) {
    lastKey = null;
    last = null;
    if (cache.asMap().remove(table) != null) {
      invalidations.incrementAndGet();
    }
  }

  CacheStats stored() {
    return CacheStats.of(
        0, 0, 0, cache.stats().evictionCount(), invalidations.get(), cache.estimatedSize());
  }
}
