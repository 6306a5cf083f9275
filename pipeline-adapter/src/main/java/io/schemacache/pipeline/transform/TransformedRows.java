package io.schemacache.pipeline.transform;

import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.stage.PipelineFix;
import io.schemacache.pipeline.stage.TablePlans;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.metrics.MetricGroup;

/**
 * Takes the rows of a transform operator. A {@link StockLinkedLoader} may have loaded it, so its
 * caller knows it only as a predicate.
 */
final class TransformedRows implements Predicate<Event> {
  private final TablePlans<TableTransform> plans;
  private final Projector projector;
  private final StockRules rules;
  private final Consumer<DataChangeEvent> out;

  /** Takes stock's operator, which is open. */
  TransformedRows(
      Object stock, CacheOptions options, MetricGroup metrics, Consumer<DataChangeEvent> out)
      throws ReflectiveOperationException {
    this.rules = new StockRules(stock);
    this.plans = new TablePlans<>(options, 1);
    this.projector = new Projector(options, "transform", plans);
    this.out = out;
    Fixes fixes = new Fixes();
    Stream.of(PipelineFix.EXPRESSIONS, PipelineFix.FILTERED_UPDATE, PipelineFix.TRANSFORMED_KEY)
        .forEach(fix -> fixes.turnOn(fix, () -> rules));
    projector.open(metrics, fixes.describe());
  }

  /** Returns false for an event that stock's operator must take. */
  @Override
  public boolean test(Event event) {
    TableTransform plan = plans.follow(event, table -> new TableTransform(rules.of(table)));
    if (plan != null) {
      plan.apply((DataChangeEvent) event, projector, out);
    }
    return plan != null;
  }
}
