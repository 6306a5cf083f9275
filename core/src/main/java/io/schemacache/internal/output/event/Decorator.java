package io.schemacache.internal.output.event;

import io.schemacache.HandOverReason;
import io.schemacache.internal.output.event.delegate.DelegateAccess;
import io.schemacache.internal.plan.StageMetrics;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Metrics;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.internal.runtime.Versions;
import java.util.List;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A deserializer that sends data changes to the {@link FastPath}, and everything else to its
 * delegate.
 */
public class Decorator extends ForwardingDeserializer {
  private static final long serialVersionUID = 1L;

  final CacheOptions options;
  private transient volatile @Nullable FastPath fastPath;

  public Decorator(DebeziumEventDeserializationSchema delegate, CacheOptions options) {
    super(delegate);
    this.options = options;
  }

  @Override
  public void deserialize(SourceRecord record, Collector<Event> out) throws Exception {
    if (bypasses(record)) {
      delegate.deserialize(record, out);
    } else {
      super.deserialize(record).forEach(out::collect);
    }
  }

  /** The base class's dispatch asks each question once, which the delegate's DDL parser needs. */
  @Override
  public List<? extends Event> deserialize(SourceRecord record) throws Exception {
    return bypasses(record) ? delegate.deserialize(record) : super.deserialize(record);
  }

  @Override
  public List<DataChangeEvent> deserializeDataChangeRecord(SourceRecord record) throws Exception {
    FastPath plans = started();
    HandOverReason off = plans.offReason();
    Operation operation = Operation.of(record, changelogMode);
    if (off == null && operation.hasRows()) {
      Change change = new Change(delegate, record, operation);
      return change.event(plans.rowsOf(change));
    }
    if (off != null) {
      plans.subtask().counters.increment(off);
    } else {
      plans.handOverUnusual(record);
    }
    return delegate.deserializeDataChangeRecord(record);
  }

  @Override
  protected List<SchemaChangeEvent> deserializeSchemaChangeRecord(SourceRecord record) {
    List<SchemaChangeEvent> events = DelegateAccess.schemaChanges(delegate, record);
    fastPath().evict(events);
    return events;
  }

  /**
   * Publishes the statistics in a subgroup {@code schemaCache} of {@code group}. Call it once, in
   * the task, on the instance that deserializes: metrics do not survive serialization.
   */
  public final void registerMetrics(MetricGroup group) {
    FastPath current = fastPath();
    current.start(Metrics.signature(group));
    StageMetrics.register(group, current.subtask().counters, current);
  }

  /** Returns a decorator that runs as a stage of a source subtask. */
  public static Decorator within(Subtask subtask, DebeziumEventDeserializationSchema delegate) {
    Decorator decorator = new Decorator(delegate, subtask.options);
    decorator.fastPath = new FastPath(delegate, subtask);
    return decorator;
  }

  final FastPath fastPath() {
    FastPath current = fastPath;
    return current != null ? current : create();
  }

  /** Whether the delegate must get this record before any of its methods is asked about it. */
  private boolean bypasses(SourceRecord record) {
    FastPath plans = started();
    boolean bypasses = plans.offReason() == HandOverReason.ROW_LEVEL_OVERRIDE;
    if (bypasses && record != null && Operation.of(record, changelogMode) != Operation.NONE) {
      plans.subtask().counters.increment(HandOverReason.ROW_LEVEL_OVERRIDE);
    }
    return bypasses;
  }

  private FastPath started() {
    FastPath current = fastPath();
    current.start(Versions.SENTENCE);
    return current;
  }

  private synchronized FastPath create() {
    if (fastPath == null) {
      fastPath = new FastPath(delegate, new Subtask(options));
    }
    return fastPath;
  }
}
