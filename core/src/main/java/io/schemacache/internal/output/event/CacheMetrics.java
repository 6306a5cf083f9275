package io.schemacache.internal.output.event;

import io.schemacache.HandOverReason;
import io.schemacache.internal.runtime.Metrics;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;

/** Publishes a decorator's counters as Flink metrics, which cost nothing until they are read. */
public final class CacheMetrics {
  private CacheMetrics() {}

  public static void register(MetricGroup parent, FastPath fastPath) {
    register(parent, fastPath::counts, fastPath::handedOverTables);
  }

  /** For a source that runs without a decorator. */
  public static void registerOff(MetricGroup parent) {
    register(parent, () -> Counts.OFF, Collections::emptyList);
  }

  private static void register(
      MetricGroup parent, Supplier<Counts> counts, Supplier<List<String>> handedOver) {
    MetricGroup group = Metrics.groupIn(parent);
    group.gauge("handedOverTables", (Gauge<String>) () -> String.join(" | ", handedOver.get()));
    group.gauge("numHandedOverTables", (Gauge<Integer>) () -> handedOver.get().size());
    group.gauge("fastPathEnabled", (Gauge<Integer>) () -> counts.get().enabled ? 1 : 0);
    group.gauge("numCachedTables", (Gauge<Long>) () -> counts.get().tables);
    Metrics.counter(group, "hitCount", () -> counts.get().hits);
    Metrics.counter(group, "missCount", () -> counts.get().misses);
    Metrics.counter(group, "evictionCount", () -> counts.get().evictions);
    Metrics.counter(group, "invalidationCount", () -> counts.get().invalidations);
    Metrics.counter(group, "fastPathCount", () -> counts.get().served);
    Metrics.counter(group, "handOverCount", () -> counts.get().totalHandOvers());
    Metrics.counter(group, "verifiedCount", () -> counts.get().verified);
    Metrics.counter(group, "mismatchCount", () -> counts.get().mismatches);
    for (HandOverReason reason : HandOverReason.values()) {
      Metrics.counter(
          group.addGroup("reason", reason.name().toLowerCase(Locale.ROOT)),
          "handOverCount",
          () -> counts.get().handOvers.getOrDefault(reason, 0L));
    }
  }
}
