package io.schemacache.mysql;

import io.schemacache.internal.RowEncoder;
import io.schemacache.internal.RowPlanner;
import io.schemacache.internal.SelfCheck;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A decorator's run-time state: it sends each data change to the encoder, the delegate, or both.
 * Thread-safe, because whoever finds the encoder in use goes to the delegate.
 */
final class FastPath {
  private static final Logger LOG = LoggerFactory.getLogger(CachingDeserializer.class);

  private final DebeziumEventDeserializationSchema delegate;
  private final long verifyEvery;
  private final boolean bypassesAllRecords;
  private final Plans plans;
  private final EventEncoder encoder;
  private final HandOvers handOvers = new HandOvers();
  private final AtomicBoolean inUse = new AtomicBoolean();

  // Written only while inUse is held; read by the metrics thread.
  private final AtomicLong served = new AtomicLong();
  private final AtomicLong verified = new AtomicLong();

  /** Why every data change goes to the delegate; null while the fast path is on. */
  private volatile @Nullable HandOverReason offReason;

  FastPath(DebeziumEventDeserializationSchema delegate, Settings settings) {
    this(delegate, settings, SelfCheck::newEncoder);
  }

  FastPath(
      DebeziumEventDeserializationSchema delegate,
      Settings settings,
      Function<SelfCheck, RowEncoder> encoders) {
    DelegateOverrides overrides = new DelegateOverrides(delegate);
    SelfCheck selfCheck = SelfCheck.run();
    this.delegate = delegate;
    this.verifyEvery = settings.verifyEvery;
    this.bypassesAllRecords = !overrides.rowLevel().isEmpty();
    this.plans =
        new Plans(
            settings.newCache(),
            DelegateAccess.inference(delegate),
            new RowPlanner(overrides, selfCheck.differingKinds()));
    this.encoder = new EventEncoder(delegate, plans, encoders.apply(selfCheck), handOvers);
    this.offReason = announce(delegate, overrides, settings);
    if (offReason == null && !selfCheck.differingKinds().isEmpty()) {
      LOG.warn(
          "Schema Cache's self-check found that this Flink CDC release writes {} columns differently."
              + " Tables with such a column go to the delegate: same events, no speed-up.",
          selfCheck.differingKinds());
    }
  }

  /** Decides whether the fast path is on, and says so in one line. */
  private static @Nullable HandOverReason announce(
      DebeziumEventDeserializationSchema delegate, DelegateOverrides overrides, Settings settings) {
    String name = delegate.getClass().getName();
    SchemaDataTypeInference inference = DelegateAccess.inference(delegate);
    if (!overrides.rowLevel().isEmpty()) {
      LOG.warn(
          "Schema Cache fast path is off for {}: it overrides {}, so it keeps its own code path."
              + " To cache its row types, pass CachingTypeInference.wrap(inference) to super(...).",
          name,
          overrides.rowLevel());
      return HandOverReason.ROW_LEVEL_OVERRIDE;
    }
    if (!settings.inferenceIgnoresValues && !KnownInference.isKnown(inference)) {
      LOG.warn(
          "Schema Cache fast path is off for {}: {}.",
          name,
          KnownInference.explainUnknown(inference));
      return HandOverReason.UNKNOWN_INFERENCE;
    }
    LOG.info("Schema Cache fast path is on for {} ({}).", name, settings);
    return null;
  }

  /** Whether the delegate must get this record without so much as a look at it. Counts it if so. */
  boolean bypasses() {
    if (bypassesAllRecords) {
      handOvers.count(HandOverReason.ROW_LEVEL_OVERRIDE);
    }
    return bypassesAllRecords;
  }

  List<DataChangeEvent> deserializeDataChange(SourceRecord record) throws Exception {
    HandOverReason off = offReason;
    if (off != null) {
      handOvers.count(off);
    } else if (!inUse.compareAndSet(false, true)) {
      handOvers.countAndLog(
          HandOverReason.CONCURRENT_USE, null, "give each thread its own decorator");
    } else {
      try {
        List<DataChangeEvent> events = serve(record);
        if (events != null) {
          return events;
        }
      } finally {
        encoder.release();
        inUse.lazySet(false);
      }
    }
    return delegate.deserializeDataChangeRecord(record);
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

  DeserializerStats stats() {
    HandOverReason off = offReason;
    return new DeserializerStats(
        plans.stats(),
        plans.repeats(),
        off == null,
        served.get(),
        verified.get(),
        off == HandOverReason.VERIFICATION_FAILED ? 1 : 0,
        handOvers.snapshot());
  }

  private @Nullable List<DataChangeEvent> serve(SourceRecord record) throws Exception {
    long ordinal = served.get() + 1;
    boolean verify = verifyEvery != 0 && ordinal % verifyEvery == 0;
    DataChangeEvent event = encoder.encode(record, !verify);
    if (event == null) {
      return null;
    }
    if (verify) {
      return verify(record, event);
    }
    encoder.commit();
    served.lazySet(ordinal);
    return Collections.singletonList(event);
  }

  /** Nothing is committed, so the delegate finds the record's byte buffers unread. */
  private List<DataChangeEvent> verify(SourceRecord record, DataChangeEvent ours) throws Exception {
    verified.incrementAndGet();
    List<DataChangeEvent> theirs;
    try {
      theirs = delegate.deserializeDataChangeRecord(record);
    } catch (Exception e) {
      leaveForGood(ours.tableId(), "the delegate threw " + e.getClass().getName());
      throw e;
    }
    if (theirs.size() == 1 && sameChange(theirs.get(0), ours)) {
      served.incrementAndGet();
    } else {
      Optional<String> column =
          theirs.stream()
              .findFirst()
              .flatMap(event -> encoder.differingColumn(record, event, ours));
      leaveForGood(
          ours.tableId(), column.map(name -> "column " + name).orElse("outside the columns"));
    }
    return theirs;
  }

  private static boolean sameChange(DataChangeEvent theirs, DataChangeEvent ours) {
    return theirs.op() == ours.op()
        && Objects.equals(theirs.tableId(), ours.tableId())
        && Objects.equals(theirs.before(), ours.before())
        && Objects.equals(theirs.after(), ours.after());
  }

  private void leaveForGood(TableId table, String where) {
    offReason = HandOverReason.VERIFICATION_FAILED;
    handOvers.count(HandOverReason.VERIFICATION_FAILED);
    LOG.error(
        "Schema Cache's result differs from the delegate's in table {}, {}. This and all later records"
            + " get the delegate's result. Earlier, unverified rows may be wrong: please report this.",
        table,
        where);
  }
}
