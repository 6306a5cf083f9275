package io.schemacache.internal.event;

import io.schemacache.HandOverReason;
import io.schemacache.internal.Versions;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.flink.metrics.Counter;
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
    MetricGroup group = groupIn(parent);
    group.gauge("handedOverTables", (Gauge<String>) () -> String.join(" | ", handedOver.get()));
    group.gauge("numHandedOverTables", (Gauge<Integer>) () -> handedOver.get().size());
    group.gauge("fastPathEnabled", (Gauge<Integer>) () -> counts.get().enabled ? 1 : 0);
    group.gauge("numCachedTables", (Gauge<Long>) () -> counts.get().tables);
    counter(group, "hitCount", () -> counts.get().hits);
    counter(group, "missCount", () -> counts.get().misses);
    counter(group, "evictionCount", () -> counts.get().evictions);
    counter(group, "invalidationCount", () -> counts.get().invalidations);
    counter(group, "fastPathCount", () -> counts.get().served);
    counter(group, "handOverCount", () -> counts.get().totalHandOvers());
    counter(group, "verifiedCount", () -> counts.get().verified);
    counter(group, "mismatchCount", () -> counts.get().mismatches);
    for (HandOverReason reason : HandOverReason.values()) {
      counter(
          group.addGroup("reason", reason.name().toLowerCase(Locale.ROOT)),
          "handOverCount",
          () -> counts.get().handOvers.getOrDefault(reason, 0L));
    }
  }

  public static void counter(MetricGroup group, String name, LongSupplier count) {
    group.counter(name, new View(count));
  }

  /** Returns the start-up line's last sentence: the version, and whose metrics these are. */
  public static String signature(MetricGroup group) {
    Map<String, String> scope = group.getAllVariables();
    return scope.containsKey("<job_id>")
        ? String.format(
            " Version %s, job '%s' (%s), subtask %s.",
            Versions.CURRENT,
            scope.get("<job_name>"),
            scope.get("<job_id>"),
            scope.get("<subtask_index>"))
        : Versions.SENTENCE;
  }

  public static MetricGroup groupIn(MetricGroup parent) {
    return parent.addGroup("schemaCache");
  }

  /** A counter that is kept elsewhere. Reporters only read it. */
  private static final class View implements Counter {
    private final LongSupplier count;

    View(LongSupplier count) {
      this.count = count;
    }

    @Override
    public long getCount() {
      return count.getAsLong();
    }

    @Override
    public void inc() {
      inc(1);
    }

    @Override
    public void inc(long n) {
      throw new UnsupportedOperationException("Schema Cache's counters are read-only");
    }

    @Override
    public void dec() {
      inc(-1);
    }

    @Override
    public void dec(long n) {
      inc(-n);
    }
  }
}
