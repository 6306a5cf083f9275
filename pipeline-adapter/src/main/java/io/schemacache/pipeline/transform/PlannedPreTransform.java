package io.schemacache.pipeline.transform;

import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.stage.TablePlans;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.runtime.operators.transform.PreTransformChangeInfo;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** The operator {@code Transform:Schema}, which drops the columns that no rule reads. */
@SuppressWarnings("NullAway.Init") // open() makes the transient fields.
public final class PlannedPreTransform extends WrappedOperator<Event> {
  private static final long serialVersionUID = 1L;

  private transient TablePlans<Projection> plans;
  private transient Projector projector;

  public PlannedPreTransform(StreamOperator<?> stock, CacheOptions options) {
    super(stock, options);
  }

  @Override
  public void open() throws Exception {
    stock.open();
    plans = new TablePlans<>(options, 1);
    projector = new Projector(options, "pre-transform", plans);
    projector.open(getMetricGroup(), new Fixes().describe());
  }

  @Override
  public void processElement(StreamRecord<Event> element) throws Exception {
    Projection plan = plans.follow(element.getValue(), this::planOf);
    if (plan == null) {
      stock.processElement(element);
      return;
    }
    DataChangeEvent change = (DataChangeEvent) element.getValue();
    output.collect(
        new StreamRecord<>(
            DataChangeEvent.projectRecords(
                change,
                project(change, plan, change.before()),
                project(change, plan, change.after()))));
  }

  private @Nullable RecordData project(
      DataChangeEvent change, Projection plan, @Nullable RecordData row) {
    return row == null
        ? null
        : projector.project(change.tableId(), plan, row, Projector.NONE_GIVEN);
  }

  /** Returns null for a table that stock does not know, so that the error is stock's. */
  private @Nullable Projection planOf(TableId table) throws ReflectiveOperationException {
    Object processor = Fields.read(stock, "preTransformProcessorMap", Map.class).get(table);
    if (processor == null) {
      return null;
    }
    PreTransformChangeInfo schemas =
        Fields.read(processor, "tableChangeInfo", PreTransformChangeInfo.class);
    List<String> names = schemas.getSourceSchema().getColumnNames();
    Schema kept = schemas.getPreTransformedSchema();
    return new Projection(
        schemas.getSourceSchema(),
        kept,
        kept.getColumnNames().stream().mapToInt(names::indexOf).toArray());
  }
}
