package io.schemacache.testkit;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;

/** A connector author's own metric group, which keeps what is registered under its dotted name. */
public final class RecordedMetrics extends UnregisteredMetricsGroup {
  private final Map<String, Supplier<?>> metrics;
  private final String prefix;

  public RecordedMetrics() {
    this(new TreeMap<>(), "");
  }

  private RecordedMetrics(Map<String, Supplier<?>> metrics, String prefix) {
    this.metrics = metrics;
    this.prefix = prefix;
  }

  public Set<String> names() {
    return metrics.keySet();
  }

  public String text(String name) {
    return (String) metrics.get("schemaCache." + name).get();
  }

  public long value(String name) {
    return ((Number) metrics.get("schemaCache." + name).get()).longValue();
  }

  @Override
  public <C extends Counter> C counter(String name, C counter) {
    metrics.put(prefix + name, counter::getCount);
    return counter;
  }

  @Override
  public <T, G extends Gauge<T>> G gauge(String name, G gauge) {
    metrics.put(prefix + name, gauge::getValue);
    return gauge;
  }

  @Override
  public MetricGroup addGroup(String name) {
    return new RecordedMetrics(metrics, prefix + name + ".");
  }

  @Override
  public MetricGroup addGroup(String key, String value) {
    return addGroup(key + "." + value);
  }
}
