package io.schemacache.internal.output;

import io.schemacache.CacheStats;
import io.schemacache.HandOverReason;
import io.schemacache.internal.plan.HandOver;
import io.schemacache.internal.plan.Plan;
import io.schemacache.internal.plan.PlanRunner;
import io.schemacache.internal.runtime.Subtask;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the place of one of stock's deserializers in a reader, with a plan for each schema of
 * record. For the task's thread.
 *
 * @param <T> what the source emits
 * @param <P> a plan, which must not refer to its schema
 * @param <R> what a plan makes of one record
 */
@SuppressWarnings("serial") // It is made in the task, and is never serialized.
public abstract class PlannedDeserializer<T, P extends Plan, R>
    extends PlanRunner<SourceRecord, P, R> implements DebeziumDeserializationSchema<T> {
  private static final Logger LOG = LoggerFactory.getLogger(PlannedDeserializer.class);

  private final DebeziumDeserializationSchema<T> stock;
  private final SchemaPlans<P> plans;

  protected PlannedDeserializer(
      DebeziumDeserializationSchema<T> stock, Subtask subtask, String stage) {
    super(subtask, stage);
    this.stock = stock;
    this.plans = new SchemaPlans<>(subtask.options);
  }

  /** Plans the records that have this one's schema. */
  protected abstract P planSchemaOf(SourceRecord record) throws Exception;

  protected abstract void emit(R result, SourceRecord record, Collector<T> out) throws Exception;

  /** Converts a record without a plan. */
  protected abstract void emitByStock(SourceRecord record, Collector<T> out) throws Exception;

  public static HandOver unusualRecord() {
    return new HandOver(HandOverReason.UNUSUAL_RECORD, "its operation or one of its images");
  }

  @Override
  public final void deserialize(SourceRecord record, Collector<T> out) throws Exception {
    R result = tryPlan(record);
    if (result == null) {
      emitByStock(record, out);
    } else {
      emit(result, record, out);
    }
  }

  @Override
  protected final @Nullable Object tableOf(SourceRecord record) {
    return record.topic();
  }

  @Override
  protected final @Nullable P find(SourceRecord record) throws HandOver {
    if (!(record.value() instanceof Struct) || record.topic() == null) {
      throw unusualRecord();
    }
    return plans.find(TableId.tableId(record.topic()), record.valueSchema());
  }

  @Override
  protected final P plan(SourceRecord record) throws Exception {
    P plan = planSchemaOf(record);
    plans.put(TableId.tableId(record.topic()), record.valueSchema(), plan);
    return plan;
  }

  @Override
  public final TypeInformation<T> getProducedType() {
    return stock.getProducedType();
  }

  @Override
  public final void start(String remarks) {
    HandOverReason off = offReason();
    String name = stock.getClass().getName();
    if (off == null) {
      LOG.info("Schema Cache fast path is on for {} ({}).{}", name, subtask().options, remarks);
    } else {
      LOG.warn("Schema Cache fast path is off for {}: {}. {}{}", name, off, off.remedy(), remarks);
    }
  }

  @Override
  public final CacheStats storedPlans() {
    return plans.stored();
  }
}
