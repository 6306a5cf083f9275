package io.schemacache.internal.plan;

import io.schemacache.CacheStats;
import io.schemacache.HandOverReason;
import io.schemacache.internal.runtime.Counters;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.Metrics;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/** Publishes a decorator's counters as Flink metrics, which cost nothing until they are read. */
public final class StageMetrics {
  private static final CacheStats NO_PLANS = CacheStats.of(0, 0, 0, 0, 0, 0);

  private StageMetrics() {}

  /** Takes null for a source that runs without a decorator. */
  public static void register(MetricGroup parent, Counters counters, @Nullable Stage fastPath) {
    Supplier<CacheStats> plans = () -> fastPath == null ? NO_PLANS : fastPath.storedPlans();
    Supplier<List<String>> handedOver =
        () -> fastPath == null ? Collections.emptyList() : fastPath.handedOverTables();
    MetricGroup group = Metrics.groupIn(parent);
    group.gauge("handedOverTables", (Gauge<String>) () -> String.join(" | ", handedOver.get()));
    group.gauge("numHandedOverTables", (Gauge<Integer>) () -> handedOver.get().size());
    group.gauge(
        "fastPathEnabled",
        (Gauge<Integer>) () -> fastPath != null && fastPath.offReason() == null ? 1 : 0);
    group.gauge("numCachedTables", (Gauge<Long>) () -> plans.get().size());
    Metrics.counter(group, "evictionCount", () -> plans.get().evictionCount());
    Metrics.counter(group, "invalidationCount", () -> plans.get().invalidationCount());
    counters.publish(group, "hitCount", Count.PLAN_HITS);
    counters.publish(group, "missCount", Count.PLAN_MISSES);
    counters.publish(group, "fastPathCount", Count.FAST_RECORDS);
    counters.publish(group, "verifiedCount", Count.VERIFIED_RECORDS);
    counters.publish(group, "mismatchCount", Count.MISMATCHES);
    Metrics.counter(group, "handOverCount", counters::handOvers);
    for (HandOverReason reason : HandOverReason.values()) {
      Metrics.counter(
          group.addGroup("reason", reason.name().toLowerCase(Locale.ROOT)),
          "handOverCount",
          () -> counters.get(reason));
    }
  }
}
