package io.schemacache.testkit;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;

/** Makes a source's reader as a task would, with no cluster. */
public final class Readers {
  private Readers() {}

  /** Returns subtask 0's reader, whose own groups of metrics go to {@code metrics}. */
  public static <T> SourceReader<T, ?> of(Source<T, ?, ?> source, RecordedMetrics metrics)
      throws Exception {
    SourceReaderMetricGroup unused = UnregisteredMetricsGroup.createSourceReaderMetricGroup();
    SourceReaderMetricGroup group =
        proxy(
            SourceReaderMetricGroup.class,
            (self, method, args) ->
                method.invoke(
                    method.getName().matches("addGroup|getAllVariables") ? metrics : unused, args));
    Map<String, Object> answers =
        Map.of(
            "metricGroup", group, "getConfiguration", new Configuration(), "getIndexOfSubtask", 0);
    return source.createReader(
        proxy(SourceReaderContext.class, (self, method, args) -> answers.get(method.getName())));
  }

  public static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
