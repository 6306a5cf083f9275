package io.schemacache.mysql;

import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;

/** Publishes a decorator's counters as Flink metrics, which cost nothing until they are read. */
final class CacheMetrics {
  private CacheMetrics() {}

  static void register(MetricGroup parent, Supplier<DeserializerStats> stats) {
    MetricGroup group = parent.addGroup("schemaCache");
    group.gauge("fastPathEnabled", (Gauge<Integer>) () -> stats.get().isFastPathEnabled() ? 1 : 0);
    group.gauge("numCachedTables", (Gauge<Long>) () -> stats.get().size());
    group.counter("hitCount", new View(() -> stats.get().hitCount()));
    group.counter("missCount", new View(() -> stats.get().missCount()));
    group.counter("evictionCount", new View(() -> stats.get().evictionCount()));
    group.counter("invalidationCount", new View(() -> stats.get().invalidationCount()));
    group.counter("fastPathCount", new View(() -> stats.get().fastPathCount()));
    group.counter("handOverCount", new View(() -> stats.get().handOverCount()));
    group.counter("verifiedCount", new View(() -> stats.get().verifiedCount()));
    group.counter("mismatchCount", new View(() -> stats.get().mismatchCount()));
    for (HandOverReason reason : HandOverReason.values()) {
      group
          .addGroup("reason", reason.name().toLowerCase(Locale.ROOT))
          .counter("handOverCount", new View(() -> stats.get().handOverCount(reason)));
    }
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
