package io.schemacache.internal.runtime;

import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/** What the metrics of every stage share. */
public final class Metrics {
  private Metrics() {}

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
