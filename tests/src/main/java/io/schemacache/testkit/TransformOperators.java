package io.schemacache.testkit;

import io.schemacache.internal.reflect.Fields;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs a transform's operator outside a task. */
public final class TransformOperators {
  private TransformOperators() {}

  /** Opens stock's operator, or ours around it. */
  @SuppressWarnings("unchecked")
  public static void open(
      Object stock, OneInputStreamOperator<Event, Event> operator, Consumer<Event> out)
      throws Exception {
    Object output =
        Proxy.newProxyInstance(
            TransformOperators.class.getClassLoader(),
            new Class<?>[] {Output.class},
            (proxy, method, arguments) -> {
              out.accept(((StreamRecord<Event>) arguments[0]).getValue());
              return null;
            });
    for (Object each : List.of(stock, operator)) {
      Fields.write(each, "output", output);
      Fields.write(
          each, "metrics", UnregisteredMetricGroups.createUnregisteredOperatorMetricGroup());
    }
    operator.open();
  }
}
