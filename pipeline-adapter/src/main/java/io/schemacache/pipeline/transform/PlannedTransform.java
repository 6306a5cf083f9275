package io.schemacache.pipeline.transform;

import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.stage.PipelineFix;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * The operator {@code Transform:Data}. Stock's works out the schemas and holds the user's
 * functions, and ours takes the rows.
 */
public final class PlannedTransform extends WrappedOperator<Event> {
  private static final long serialVersionUID = 1L;

  private transient @Nullable Predicate<Event> rows;

  public PlannedTransform(StreamOperator<?> stock, CacheOptions options) {
    super(stock, options);
  }

  @Override
  @SuppressWarnings("unchecked")
  public void open() throws Exception {
    stock.open();
    Consumer<DataChangeEvent> out = change -> output.collect(new StreamRecord<>(change));
    rows =
        new Fixes()
            .turnOn(
                PipelineFix.EXPRESSIONS,
                () ->
                    (Predicate<Event>)
                        Fields.constructor(
                                StockLinkedLoader.load("TransformedRows"),
                                Object.class,
                                CacheOptions.class,
                                MetricGroup.class,
                                Consumer.class)
                            .newInstance(stock, options, getMetricGroup(), out));
  }

  @Override
  public void processElement(StreamRecord<Event> element) throws Exception {
    if (rows == null || !rows.test(element.getValue())) {
      stock.processElement(element);
    }
  }
}
