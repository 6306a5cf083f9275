package io.schemacache.internal.output.event;

import static java.util.Objects.requireNonNull;

import io.debezium.data.Envelope;
import io.schemacache.CacheStats;
import io.schemacache.HandOverReason;
import io.schemacache.internal.cache.Budget;
import io.schemacache.internal.declared.ColumnCorrector;
import io.schemacache.internal.declared.DeclarationRules;
import io.schemacache.internal.declared.DeclaredTables;
import io.schemacache.internal.declared.Reshapings;
import io.schemacache.internal.output.event.delegate.DelegateAccess;
import io.schemacache.internal.output.event.delegate.KnownInference;
import io.schemacache.internal.output.event.row.Layout;
import io.schemacache.internal.output.event.row.Outcome;
import io.schemacache.internal.output.event.row.Outcome.HandOver;
import io.schemacache.internal.output.event.row.Outcome.Rows;
import io.schemacache.internal.output.event.row.RowEncoder;
import io.schemacache.internal.output.event.row.RowPlan;
import io.schemacache.internal.output.event.row.RowPlanner;
import io.schemacache.internal.output.event.row.RowPlans;
import io.schemacache.internal.plan.HandOvers;
import io.schemacache.internal.plan.Stage;
import io.schemacache.internal.reflect.PrevalidatedStruct;
import io.schemacache.internal.row.RowDifference;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.runtime.Counters;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.internal.runtime.Verifier;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.SourceRecordEventDeserializer;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A decorator's run-time state, and a data change's way through it, from top to bottom.
 * Thread-safe, because whoever finds the encoder in use goes to the delegate.
 */
public final class FastPath implements Stage {

  private static final HandOver UNUSUAL_RECORD =
      new HandOver(HandOverReason.UNUSUAL_RECORD, "its operation or one of its images");
  private static final HandOver CONCURRENT_USE =
      new HandOver(HandOverReason.CONCURRENT_USE, "the decorator was busy");

  private final DebeziumEventDeserializationSchema delegate;
  private final Subtask subtask;
  private final Counters counters;
  private final Verifier verifier;
  private final DebeziumChangelogMode mode;
  private final Eligibility eligibility;
  private final RowPlanner planner;
  private final RowPlans plans;
  private final HandOvers handOvers;
  private final AtomicBoolean inUse = new AtomicBoolean();
  private final AtomicBoolean started = new AtomicBoolean();

  /** Guarded by {@link #inUse}. Absent after a failure. */
  private @Nullable RowEncoder idleEncoder;

  /** Null unless this serves a pipeline's reader, which has one thread. */
  private @Nullable DeclaredTables declarations;

  FastPath(DebeziumEventDeserializationSchema delegate, Subtask subtask) {
    CacheOptions options = subtask.options;
    this.delegate = delegate;
    this.subtask = subtask;
    this.counters = subtask.counters;
    this.verifier = new Verifier(subtask, "row", Count.VERIFIED_RECORDS);
    this.handOvers = new HandOvers(counters);
    this.mode = DelegateAccess.changelogMode(delegate);
    this.eligibility = new Eligibility(delegate, options);

    this.planner = new RowPlanner(eligibility.overrides, eligibility.selfCheck.capabilities());
    this.plans =
        new RowPlans(
            options.newCache(Budget.ROW_PLANS.bytes(), RowPlan::bytes), this::plan, counters);
    if (eligibility.objection == null) {
      KnownInference.shareBudget(DelegateAccess.inference(delegate));
    }
  }

  /** Returns a decorator's state, which may not have started. */
  public static FastPath of(Decorator decorator) {
    return decorator.fastPath();
  }

  @Override
  public void start(String remarks) {
    if (!started.get() && started.compareAndSet(false, true)) {
      eligibility.announce(remarks);
    }
  }

  /** Has each row follow its table's declaration from now on. The reader must pass those on. */
  public DeclaredTables declare(
      ColumnCorrector corrections, DeclarationRules settings, Reshapings reshapings) {
    declarations =
        new DeclaredTables(
            corrections,
            settings,
            reshapings,
            DelegateAccess.inference(delegate),
            eligibility.overrides,
            plans::invalidate);
    return declarations;
  }

  /** Returns the columns of each table that stock would declare or write otherwise. */
  public Map<TableId, Set<String>> correctedColumns() {
    return declarations == null ? Collections.emptyMap() : declarations.correctedColumns();
  }

  private RowPlan plan(TableId table, Struct row) {
    RowPlan declared =
        declarations == null ? null : declarations.plan(table, row.schema(), planner);
    return declared != null
        ? declared
        : planner.plan(row.schema(), DelegateAccess.inference(delegate).infer(row, row.schema()));
  }

  /** Whether the delegate must get this record before any of its methods is asked about it. */
  boolean bypasses(SourceRecord record) {
    boolean bypasses = eligibility.objection == HandOverReason.ROW_LEVEL_OVERRIDE;
    if (bypasses && record != null && Operation.of(record, mode) != Operation.NONE) {
      counters.increment(HandOverReason.ROW_LEVEL_OVERRIDE);
    }
    return bypasses;
  }

  /**
   * Takes stock's steps in stock's order. The table id and the metadata are asked for once, whoever
   * makes the rows, and what they throw reaches the caller.
   */
  List<DataChangeEvent> deserialize(SourceRecord record) throws Exception {
    HandOverReason off = offReason();
    if (off != null && declarations == null) {
      counters.increment(off);
      return delegate.deserializeDataChangeRecord(record);
    }
    Operation operation = Operation.of(record, mode);
    if (declarations != null
        && operation == Operation.OTHER
        && Envelope.operationFor(record) == Envelope.Operation.TRUNCATE) {
      declarations.truncated(DelegateAccess.tableId(delegate, record));
      return Collections.emptyList();
    }
    if (operation == Operation.OTHER || operation == Operation.NONE) {
      handOvers.countAndLog(UNUSUAL_RECORD, record.topic());
      return delegate.deserializeDataChangeRecord(record);
    }
    TableId table = DelegateAccess.tableId(delegate, record);
    Map<String, String> metadata = DelegateAccess.metadata(delegate, record);
    RowPlan declared = declarations == null ? null : checkedPlan(record, operation, table);
    Outcome outcome;
    if (off != null) {
      counters.increment(off);
      outcome = slowRows(record, operation, declared);
    } else {
      outcome =
          inUse.compareAndSet(false, true)
              ? serve(record, operation, table, declared)
              : CONCURRENT_USE;
    }
    if (outcome instanceof HandOver) {
      handOvers.countAndLog((HandOver) outcome, table);
      outcome = slowRows(record, operation, declared);
    }
    return Collections.singletonList(operation.event(table, (Rows) outcome, metadata));
  }

  /** Returns a record's plan, and throws {@link Stop} if a value does not fit its declared type. */
  private @Nullable RowPlan checkedPlan(SourceRecord record, Operation operation, TableId table) {
    Struct first = image(record, operation.firstImage);
    Struct second = operation.hasSecondImage ? image(record, Envelope.FieldName.BEFORE) : first;
    if (first == null || second == null) {
      return null;
    }
    DeclaredTables tables = requireNonNull(declarations);
    tables.see(table, first.schema(), record);
    RowPlan plan = plans.planFor(table, first);
    if (plan.layout != null) {
      List<String> nulls = plan.layout.unexpectedNulls(first);
      nulls =
          nulls.isEmpty() && operation.hasSecondImage ? plan.layout.unexpectedNulls(second) : nulls;
      if (!nulls.isEmpty()) {
        tables.admitNulls(table, nulls);
        return checkedPlan(record, operation, table);
      }
      plan.layout.check(first);
      if (operation.hasSecondImage) {
        plan.layout.check(second);
      }
    }
    return plan;
  }

  /** Encodes the rows, has the delegate confirm them if it is their turn, and frees the encoder. */
  private Outcome serve(
      SourceRecord record, Operation operation, TableId table, @Nullable RowPlan declared)
      throws Exception {
    try {
      boolean verify = verifier.isDue(counters.get(Count.FAST_RECORDS), 1);
      Outcome outcome = encode(record, operation, table, declared, !verify);
      if (outcome instanceof HandOver) {
        return outcome;
      }
      if (verify) {
        return verify(record, operation, table, declared, (Rows) outcome);
      }
      counters.add(Count.FAST_RECORDS, 1);
      return outcome;
    } finally {
      inUse.lazySet(false);
    }
  }

  private Outcome encode(
      SourceRecord record,
      Operation operation,
      TableId table,
      @Nullable RowPlan declared,
      boolean consume) {
    try {
      Struct first = image(record, operation.firstImage);
      Struct second = operation.hasSecondImage ? image(record, Envelope.FieldName.BEFORE) : null;
      if (table == null || first == null || (operation.hasSecondImage && second == null)) {
        return UNUSUAL_RECORD;
      }
      RowPlan plan = declared != null ? declared : plans.planFor(table, first);
      RowPlan secondPlan =
          second == null || second.schema() == first.schema() ? plan : plans.planFor(table, second);
      // The encoder is put back only after a normal return, so no half-written state survives.
      RowEncoder encoder = idleEncoder == null ? newEncoder() : idleEncoder;
      idleEncoder = null;
      Outcome outcome = encoder.encode(plan, first, secondPlan, second, consume);
      idleEncoder = encoder;
      return outcome;
    } catch (VirtualMachineError e) {
      throw e;
    } catch (Throwable t) {
      // Stock may fail earlier, or otherwise, so even an Error is left for it to throw.
      if (t instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      return new HandOver(t);
    }
  }

  private Rows verify(
      SourceRecord record,
      Operation operation,
      TableId table,
      @Nullable RowPlan declared,
      Rows ours)
      throws Exception {
    verifier.countComparison();
    Rows theirs;
    try {
      theirs = slowRows(record, operation, declared);
    } catch (Exception e) {
      leaveForGood(table, "the delegate threw " + e.getClass().getName());
      throw e;
    }
    if (!ours.first.equals(theirs.first)) {
      leaveForGood(table, locate(record, operation.firstImage, declared, theirs.first, ours.first));
    } else if (!Objects.equals(ours.second, theirs.second)) {
      leaveForGood(
          table, locate(record, Envelope.FieldName.BEFORE, declared, theirs.second, ours.second));
    } else {
      counters.add(Count.FAST_RECORDS, 1);
    }
    return theirs;
  }

  /** Returns stock's rows, unless they would not follow the declaration, or stock fails on them. */
  private Rows slowRows(SourceRecord record, Operation operation, @Nullable RowPlan declared) {
    Layout layout = declared == null ? null : declared.layout;
    if (layout == null) {
      return delegatesRows(record, operation);
    }
    // These come first, since stock consumes the byte buffers even if it fails.
    Rows right =
        new Rows(
            layout.write(requireNonNull(image(record, operation.firstImage))),
            operation.hasSecondImage
                ? layout.write(requireNonNull(image(record, Envelope.FieldName.BEFORE)))
                : null);
    try {
      return layout.sameAsStock() ? delegatesRows(record, operation) : right;
    } catch (RuntimeException e) {
      return right;
    }
  }

  private Rows delegatesRows(SourceRecord record, Operation operation) {
    return new Rows(
        DelegateAccess.row(delegate, record, operation.firstImage),
        operation.hasSecondImage
            ? DelegateAccess.row(delegate, record, Envelope.FieldName.BEFORE)
            : null);
  }

  /**
   * Returns null unless the image is there, and is a struct of the schema that the envelope names.
   */
  private static @Nullable Struct image(SourceRecord record, String field) {
    Struct row = SourceRecordEventDeserializer.fieldStruct((Struct) record.value(), field);
    return row != null
            && (row.getClass() == Struct.class || row instanceof PrevalidatedStruct)
            && row.schema()
                == SourceRecordEventDeserializer.fieldSchema(record.valueSchema(), field)
        ? row
        : null;
  }

  private RowEncoder newEncoder() {
    return new RowEncoder(DelegateAccess.inference(delegate), eligibility.selfCheck.capabilities());
  }

  private String locate(
      SourceRecord record,
      String image,
      @Nullable RowPlan declared,
      @Nullable RecordData theirs,
      @Nullable RecordData ours) {
    Struct row = requireNonNull(image(record, image));
    return RowDifference.column(
            declared != null && declared.layout != null
                ? declared.layout.type()
                : DelegateAccess.inference(delegate).infer(row, row.schema()),
            theirs,
            ours)
        .map(name -> "column " + name)
        .orElse("outside the columns");
  }

  private void leaveForGood(TableId table, String where) {

    counters.increment(HandOverReason.VERIFICATION_FAILED);
    verifier.mismatch("table " + table + ", " + where);
  }

  void evict(@Nullable List<SchemaChangeEvent> events) {
    if (events != null) {
      events.stream()
          .filter(Objects::nonNull)
          .map(SchemaChangeEvent::tableId)
          .filter(Objects::nonNull)
          .forEach(plans::invalidate);
    }
  }

  @Override
  public @Nullable HandOverReason offReason() {
    return verifier.hasFoundMismatch() ? HandOverReason.VERIFICATION_FAILED : eligibility.objection;
  }

  @Override
  public CacheStats storedPlans() {
    return plans.stored();
  }

  @Override
  public List<String> handedOverTables() {
    return handOvers.describe(offReason());
  }

  /**
   * Returns the latest hand-over of a single record, for a caller that has just deserialized one.
   */
  public @Nullable HandOver lastHandOver() {
    return handOvers.last;
  }

  public Subtask subtask() {
    return subtask;
  }

  /** Whether records reach nothing but this connector's official deserializer. */
  public boolean servesOnly(Connector connector) {
    return delegate.getClass().getName().equals(connector.deserializer());
  }

  public boolean servesSubclassOf(Connector connector) {
    Class<?> type = delegate.getClass().getSuperclass();
    while (type != null && !type.getName().equals(connector.deserializer())) {
      type = type.getSuperclass();
    }
    return type != null;
  }
}
