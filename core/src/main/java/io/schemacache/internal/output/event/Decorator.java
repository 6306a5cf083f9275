package io.schemacache.internal.output.event;

import io.schemacache.internal.output.event.delegate.DelegateAccess;
import io.schemacache.internal.plan.StageMetrics;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Metrics;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.internal.runtime.Versions;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A deserializer that sends data changes to the {@link FastPath}, and everything else to its
 * delegate.
 */
public class Decorator extends DebeziumEventDeserializationSchema {
  private static final long serialVersionUID = 1L;

  final DebeziumEventDeserializationSchema delegate;
  final CacheOptions options;
  private transient volatile @Nullable FastPath fastPath;

  public Decorator(DebeziumEventDeserializationSchema delegate, CacheOptions options) {
    super(DelegateAccess.inference(delegate), DelegateAccess.changelogMode(delegate));
    this.delegate = delegate;
    this.options = options;
  }

  @Override
  public void deserialize(SourceRecord record, Collector<Event> out) throws Exception {
    if (started().bypasses(record)) {
      delegate.deserialize(record, out);
    } else {
      super.deserialize(record).forEach(out::collect);
    }
  }

  /** The base class's dispatch asks each question once, which the delegate's DDL parser needs. */
  @Override
  public List<? extends Event> deserialize(SourceRecord record) throws Exception {
    return started().bypasses(record) ? delegate.deserialize(record) : super.deserialize(record);
  }

  @Override
  public List<DataChangeEvent> deserializeDataChangeRecord(SourceRecord record) throws Exception {
    return started().deserialize(record);
  }

  @Override
  protected List<SchemaChangeEvent> deserializeSchemaChangeRecord(SourceRecord record) {
    List<SchemaChangeEvent> events = DelegateAccess.schemaChanges(delegate, record);
    fastPath().evict(events);
    return events;
  }

  @Override
  protected boolean isDataChangeRecord(SourceRecord record) {
    return DelegateAccess.isDataChange(delegate, record);
  }

  @Override
  protected boolean isSchemaChangeRecord(SourceRecord record) {
    return DelegateAccess.isSchemaChange(delegate, record);
  }

  @Override
  protected TableId getTableId(SourceRecord record) {
    return DelegateAccess.tableId(delegate, record);
  }

  @Override
  protected Map<String, String> getMetadata(SourceRecord record) {
    return DelegateAccess.metadata(delegate, record);
  }

  @Override
  public TypeInformation<Event> getProducedType() {
    return delegate.getProducedType();
  }

  /** Returns the delegate's own map. Exists from Flink CDC 3.5, whose record emitters call it. */
  @Override
  public Map<io.debezium.relational.TableId, CreateTableEvent> getCreateTableEventCache() {
    return delegate.getCreateTableEventCache();
  }

  /** Forwards to the delegate. Exists from Flink CDC 3.5, whose record emitters call it. */
  @Override
  public void applyChangeEvent(ChangeEvent changeEvent) {
    delegate.applyChangeEvent(changeEvent);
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
