package io.schemacache.internal.output.event;

import static java.util.Objects.requireNonNull;

import io.schemacache.CacheStats;
import io.schemacache.HandOverReason;
import io.schemacache.internal.output.PlannedDeserializer;
import io.schemacache.internal.output.SchemaPlans;
import io.schemacache.internal.output.event.delegate.DelegateAccess;
import io.schemacache.internal.output.event.delegate.KnownInference;
import io.schemacache.internal.output.event.row.RowEncoder;
import io.schemacache.internal.output.event.row.RowPlan;
import io.schemacache.internal.output.event.row.RowPlanner;
import io.schemacache.internal.output.event.row.Rows;
import io.schemacache.internal.plan.HandOver;
import io.schemacache.internal.plan.PlanRunner;
import io.schemacache.internal.row.RowDifference;
import io.schemacache.internal.row.RowView;
import io.schemacache.internal.runtime.Subtask;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The plans from a deserializer's records to its binary rows. Thread-safe, because whoever finds
 * the encoder in use goes to the delegate.
 */
public final class FastPath extends PlanRunner<Change, RowPlan, Rows> {

  private final DebeziumEventDeserializationSchema delegate;
  private final SchemaDataTypeInference inference;
  private final Eligibility eligibility;
  private final RowPlanner planner;
  private final SchemaPlans<RowPlan> plans;
  private final AtomicBoolean inUse = new AtomicBoolean();
  private final AtomicBoolean started = new AtomicBoolean();

  /** Guarded by {@link #inUse}. Absent after a failure. */
  private @Nullable RowEncoder idleEncoder;

  public FastPath(DebeziumEventDeserializationSchema delegate, Subtask subtask) {
    super(subtask, "row");
    this.delegate = delegate;
    this.inference = DelegateAccess.inference(delegate);
    this.eligibility = new Eligibility(delegate, subtask.options);
    this.planner = new RowPlanner(eligibility.overrides, eligibility.selfCheck.capabilities());
    this.plans = new SchemaPlans<>(subtask.options);
    if (eligibility.objection == null) {
      KnownInference.shareBudget(inference);
    }
  }

  /** Returns a decorator's state, which may not have started. */
  public static FastPath of(Decorator decorator) {
    return decorator.fastPath();
  }

  /** Returns a change's rows, or null if they must be made slowly. */
  public @Nullable Rows rowsOf(Change change) throws Exception {
    if (!inUse.compareAndSet(false, true)) {
      return handOver(
          new HandOver(HandOverReason.CONCURRENT_USE, "the decorator was busy"), change);
    }
    try {
      return tryPlan(change);
    } finally {
      inUse.lazySet(false);
    }
  }

  /** Counts a data change that is no INSERT, UPDATE or DELETE. */
  public void handOverUnusual(SourceRecord record) {
    noteHandOver(PlannedDeserializer.unusualRecord(), record.topic());
  }

  /** Forgets the plans of the tables that some schema changes name. */
  public void evict(@Nullable List<SchemaChangeEvent> events) {
    if (events != null) {
      events.stream()
          .filter(Objects::nonNull)
          .map(SchemaChangeEvent::tableId)
          .filter(Objects::nonNull)
          .forEach(plans::invalidate);
    }
  }

  @Override
  public void start(String remarks) {
    if (!started.get() && started.compareAndSet(false, true)) {
      eligibility.announce(remarks);
    }
  }

  @Override
  public CacheStats storedPlans() {
    return plans.stored();
  }

  @Override
  protected @Nullable HandOverReason refusal() {
    return eligibility.objection;
  }

  @Override
  protected Object tableOf(Change change) {
    return change.table;
  }

  @Override
  protected @Nullable RowPlan find(Change change) throws HandOver {
    if (!change.isWhole()) {
      throw PlannedDeserializer.unusualRecord();
    }
    RowPlan plan = plans.find(change.table, requireNonNull(change.first).schema());
    return plan != null
            && plan.layoutVersion == (change.layout == null ? null : change.layout.version())
        ? plan
        : null;
  }

  @Override
  protected RowPlan plan(Change change) {
    Schema schema = requireNonNull(change.first).schema();
    RowPlan plan =
        change.layout != null ? change.layout.plan(planner) : planner.plan(schema, typeOf(change));
    if (RowPlanner.isSettled(schema)) {
      plans.put(change.table, schema, plan);
    }
    return plan;
  }

  @Override
  protected long sizeOf(Rows rows) {
    return RowView.sizeOf(rows.first) + RowView.sizeOf(rows.second);
  }

  /** A converter of the user's own must see each value once, as in stock. */
  @Override
  protected boolean checksFirst(Change change) {
    return change.layout != null
        || (change.inferred != null
            && !eligibility.overrides.hasCustomConverters()
            && (change.second == null
                || change.second.schema() == requireNonNull(change.first).schema()));
  }

  @Override
  protected Rows run(RowPlan plan, Change change, boolean compared) throws Exception {
    Struct first = requireNonNull(change.first);
    RowPlan secondPlan =
        change.second == null || change.second.schema() == first.schema()
            ? plan
            : planFor(change.ofSecondImage());
    RowEncoder encoder =
        idleEncoder == null
            ? new RowEncoder(inference, eligibility.selfCheck.capabilities())
            : idleEncoder;
    // The encoder is not put back after a failure, so no half-written state survives.
    idleEncoder = null;
    try {
      Rows rows = encoder.encode(plan, first, secondPlan, change.second, !compared);
      idleEncoder = encoder;
      return rows;
    } catch (HandOver why) {
      idleEncoder = encoder;
      throw why;
    }
  }

  @Override
  protected Rows byStock(Change change, boolean sampled) {
    if (sampled) {
      return change.slowRows();
    }
    return change.rowsBy(
        change.layout != null
            ? change.layout::write
            : image -> DelegateAccess.row(delegate, (RowType) typeOf(change), image));
  }

  @Override
  protected Optional<String> difference(Change change, Rows ours, Rows stocks) {
    boolean inFirst = !ours.first.equals(stocks.first);
    if (!inFirst && Objects.equals(ours.second, stocks.second)) {
      return Optional.empty();
    }
    DataType type =
        change.layout != null
            ? change.layout.type()
            : typeOf(inFirst ? change : change.ofSecondImage());
    return Optional.of(
        RowDifference.column(
                type, inFirst ? stocks.first : stocks.second, inFirst ? ours.first : ours.second)
            .map(name -> "column " + name)
            .orElse("outside the columns"));
  }

  private DataType typeOf(Change change) {
    if (change.inferred == null) {
      change.inferred = inference.infer(change.first, requireNonNull(change.first).schema());
    }
    return change.inferred;
  }
}
