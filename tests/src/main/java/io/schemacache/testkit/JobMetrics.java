package io.schemacache.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** A Flink metric reporter that lets tests read the {@code schemaCache} metrics of running jobs. */
public final class JobMetrics implements MetricReporter, MetricReporterFactory {
  private record Registration(String jobId, String identifier) {}

  private static final Map<Metric, Registration> METRICS = new ConcurrentHashMap<>();

  /** Returns the values of the metrics whose identifiers match a regular expression. */
  static List<Long> values(String jobId, String pattern) {
    return find(jobId, pattern).stream().map(LongSupplier::getAsLong).toList();
  }

  /** Returns the texts of the gauges whose identifiers match, one after the other. */
  static String text(String jobId, String pattern) {
    return METRICS.entrySet().stream()
        .filter(
            each ->
                jobId.equals(each.getValue().jobId())
                    && each.getValue().identifier().matches(pattern))
        .map(each -> String.valueOf(((Gauge<?>) each.getKey()).getValue()))
        .collect(Collectors.joining());
  }

  /** Returns the numeric metrics whose identifiers match, for a caller that reads them often. */
  static List<LongSupplier> find(String jobId, String pattern) {
    List<LongSupplier> found = new ArrayList<>();
    METRICS.forEach(
        (metric, registration) -> {
          if (jobId.equals(registration.jobId()) && registration.identifier().matches(pattern)) {
            found.add(
                metric instanceof Counter counter
                    ? counter::getCount
                    : () -> ((Number) ((Gauge<?>) metric).getValue()).longValue());
          }
        });
    return found;
  }

  @Override
  public MetricReporter createMetricReporter(Properties properties) {
    return this;
  }

  @Override
  public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
    METRICS.put(
        metric,
        new Registration(group.getAllVariables().get("<job_id>"), group.getMetricIdentifier(name)));
  }

  @Override
  public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
    METRICS.remove(metric);
  }

  @Override
  public void open(MetricConfig config) {}

  @Override
  public void close() {}
}
