package io.schemacache.pipeline.transform;

import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.stage.PipelineFix;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.runtime.partitioning.PartitioningEvent;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Stock's schema operator, with a planned coercion of rows to their sink table's schema. */
public final class PlannedSchemaOperator<I> extends WrappedOperator<I> {
  private static final long serialVersionUID = 1L;

  private final boolean toleratesLosses;
  private transient @Nullable Coercions coercions;

  /** Takes whether a value that does not fit its sink column may become NULL, as in stock. */
  public PlannedSchemaOperator(
      StreamOperator<?> stock, CacheOptions options, boolean toleratesLosses) {
    super(stock, options);
    this.toleratesLosses = toleratesLosses;
  }

  @Override
  public void open() throws Exception {
    stock.open();
    Fixes fixes = new Fixes();
    coercions =
        fixes.turnOn(
            PipelineFix.COERCION,
            () -> {
              Coercions ours = new Coercions(options, toleratesLosses);
              Fields.write(stock, "derivator", ours);
              return ours;
            });
    if (coercions != null) {
      fixes.turnOn(PipelineFix.RENAMED_KEY, () -> this);
      coercions.projector.open(getMetricGroup(), fixes.describe());
    }
  }

  @Override
  public void processElement(StreamRecord<I> element) throws Exception {
    Object value = element.getValue();
    Object event =
        value instanceof PartitioningEvent ? ((PartitioningEvent) value).getPayload() : value;
    if (coercions != null && event instanceof ChangeEvent) {
      coercions.see((ChangeEvent) event);
    }
    stock.processElement(element);
  }
}
