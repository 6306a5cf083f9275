package io.schemacache.internal.output;

import io.schemacache.CacheStats;
import io.schemacache.HandOverReason;
import io.schemacache.SchemaInferenceCache;
import io.schemacache.internal.cache.Budget;
import io.schemacache.internal.output.event.row.Outcome.HandOver;
import io.schemacache.internal.plan.HandOvers;
import io.schemacache.internal.plan.Stage;
import io.schemacache.internal.runtime.Counters;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.LeaveToStock;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.internal.runtime.Verifier;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the place of one of stock's deserializers in a reader. It has a plan for each schema of
 * record, and compares that plan's first result with stock's. For the task's thread.
 *
 * @param <T> what the source emits
 * @param <P> a plan, which must not refer to its schema
 * @param <R> what a plan makes of one record
 */
@SuppressWarnings("serial") // It is made in the task, and is never serialized.
public abstract class PlannedDeserializer<T, P, R>
    implements DebeziumDeserializationSchema<T>, Stage {
  private static final Logger LOG = LoggerFactory.getLogger(Stage.class);
  private static final HandOver UNUSUAL_RECORD =
      new HandOver(HandOverReason.UNUSUAL_RECORD, "its operation or one of its images");

  private final DebeziumDeserializationSchema<T> stock;
  private final Subtask subtask;
  private final Counters counters;
  private final Verifier verifier;
  private final HandOvers handOvers;
  private final SchemaInferenceCache<P> plans;

  // Records come in runs of one table.
  private @Nullable Schema lastSchema;
  private @Nullable P lastPlan;

  protected PlannedDeserializer(
      DebeziumDeserializationSchema<T> stock,
      Subtask subtask,
      String stage,
      ToLongFunction<P> bytes) {
    this.stock = stock;
    this.subtask = subtask;
    this.counters = subtask.counters;
    this.verifier = new Verifier(subtask, stage, Count.VERIFIED_RECORDS);
    this.handOvers = new HandOvers(counters);
    this.plans = subtask.options.newCache(Budget.ROW_PLANS.bytes(), bytes);
  }

  /** Returns why no record can be planned, if none can. */
  protected @Nullable HandOverReason refusal() {
    return null;
  }

  /** Plans the records that have this one's schema. */
  protected abstract P plan(SourceRecord record) throws Exception;

  /** Returns a record's result, and leaves the record as it is. */
  protected abstract R convert(P plan, SourceRecord record) throws Exception;

  /** Whether stock's code makes the same of a record. It too leaves the record as it is. */
  protected abstract boolean isStocks(R result, SourceRecord record) throws Exception;

  protected abstract void emit(R result, SourceRecord record, Collector<T> out) throws Exception;

  /** Converts a record without a plan. */
  protected abstract void handOver(SourceRecord record, Collector<T> out) throws Exception;

  @Override
  public final void deserialize(SourceRecord record, Collector<T> out) throws Exception {
    R result = tryPlan(record);
    if (result == null) {
      handOver(record, out);
    } else {
      emit(result, record, out);
    }
  }

  /** Returns null, having counted the reason, if the record is for stock's code. */
  private @Nullable R tryPlan(SourceRecord record) {
    HandOverReason off = offReason();
    if (off != null) {
      counters.increment(off);
      return null;
    }
    try {
      if (!(record.value() instanceof Struct) || record.topic() == null) {
        throw new LeaveToStock();
      }
      return serve(record);
    } catch (LeaveToStock e) {
      handOvers.countAndLog(UNUSUAL_RECORD, record.topic());
    } catch (Exception | LinkageError e) {
      handOvers.countAndLog(new HandOver(e), record.topic());
    }
    return null;
  }

  private @Nullable R serve(SourceRecord record) throws Exception {
    Schema schema = record.valueSchema();
    P known =
        schema == lastSchema
            ? lastPlan
            : plans.getIfPresent(TableId.tableId(record.topic()), schema);
    counters.add(known == null ? Count.PLAN_MISSES : Count.PLAN_HITS, 1);
    P plan = known == null ? plan(record) : known;
    R result = convert(plan, record);
    if (known == null || verifier.isDue(counters.get(Count.FAST_RECORDS), 1)) {
      verifier.countComparison();
      if (!isStocks(result, record)) {
        counters.increment(HandOverReason.VERIFICATION_FAILED);
        verifier.mismatch("table " + record.topic());
        return null;
      }
    }
    if (known == null) {
      plans.put(TableId.tableId(record.topic()), schema, plan);
    }
    lastSchema = schema;
    lastPlan = plan;
    counters.add(Count.FAST_RECORDS, 1);
    return result;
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
      LOG.info("Schema Cache fast path is on for {} ({}).{}", name, subtask.options, remarks);
    } else {
      LOG.warn("Schema Cache fast path is off for {}: {}. {}{}", name, off, off.remedy(), remarks);
    }
  }

  @Override
  public final @Nullable HandOverReason offReason() {
    return verifier.hasFoundMismatch() ? HandOverReason.VERIFICATION_FAILED : refusal();
  }

  @Override
  public final CacheStats storedPlans() {
    return plans.stats();
  }

  @Override
  public final List<String> handedOverTables() {
    return handOvers.describe(offReason());
  }
}
