package io.schemacache.pipeline.transform;

import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.stage.PipelineFix;
import io.schemacache.pipeline.stage.TablePlans;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * The operator {@code Transform:Data}. Stock's works out the schemas and holds the user's
 * functions, and this one takes the rows.
 */
@SuppressWarnings("NullAway.Init") // open() makes the transient fields.
public final class PlannedTransform extends WrappedOperator<Event> {
  private static final long serialVersionUID = 1L;

  private transient TablePlans<TableTransform> plans;
  private transient Projector projector;
  private transient @Nullable StockRules rules;
  private transient Consumer<DataChangeEvent> out;

  public PlannedTransform(StreamOperator<?> stock, CacheOptions options) {
    super(stock, options);
  }

  @Override
  public void open() throws Exception {
    stock.open();
    plans = new TablePlans<>(options, 1);
    projector = new Projector(options, "transform", plans);
    out = change -> output.collect(new StreamRecord<>(change));
    Fixes fixes = new Fixes();
    rules = fixes.turnOn(PipelineFix.EXPRESSIONS, () -> new StockRules(stock));
    if (rules != null) {
      Stream.of(PipelineFix.FILTERED_UPDATE, PipelineFix.TRANSFORMED_KEY)
          .forEach(fix -> fixes.turnOn(fix, () -> this));
      projector.open(getMetricGroup(), fixes.describe());
    }
  }

  @Override
  public void processElement(StreamRecord<Event> element) throws Exception {
    Event event = element.getValue();
    if (rules != null && event instanceof DataChangeEvent) {
      DataChangeEvent change = (DataChangeEvent) event;
      TableTransform plan = plans.find(change.tableId());
      if (plan == null) {
        plan = plans.put(change.tableId(), new TableTransform(rules.of(change.tableId())));
      }
      plan.apply(change, projector, out);
      return;
    } else if (event instanceof SchemaChangeEvent) {
      plans.invalidate(((SchemaChangeEvent) event).tableId());
    }
    stock.processElement(element);
  }
}
