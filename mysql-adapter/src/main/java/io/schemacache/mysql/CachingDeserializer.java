package io.schemacache.mysql;

import static java.util.Objects.requireNonNull;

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
 * Decorates a Flink CDC deserializer so that it works out a row's type once per table schema.
 *
 * <pre>{@code
 * DebeziumEventDeserializationSchema fast = CachingDeserializer.wrap(deserializer);
 * }</pre>
 *
 * <p>Every record gives the same events, byte for byte, or the same exception as the delegate
 * would. Where that is in doubt the delegate gets the record, and {@link #stats} says why. The
 * delegate's converters and {@code getTableId} may then run twice for that record, so they should
 * have no side effects.
 *
 * <p>Use one instance per thread, as Flink does. If threads share one, their rows are still right,
 * but overlapping calls go to the delegate. Serialization keeps the delegate and the settings; the
 * copy starts with an empty cache and zero counters. There is nothing to close.
 */
public final class CachingDeserializer extends DebeziumEventDeserializationSchema {
  private static final long serialVersionUID = 1L;

  private final DebeziumEventDeserializationSchema delegate;
  private final Settings settings;
  private transient volatile @Nullable FastPath fastPath;

  CachingDeserializer(
      DebeziumEventDeserializationSchema delegate, Settings settings, @Nullable FastPath fastPath) {
    super(DelegateAccess.inference(delegate), DelegateAccess.changelogMode(delegate));
    this.delegate = delegate;
    this.settings = settings;
    this.fastPath = fastPath;
  }

  /**
   * Decorates a deserializer with the default settings. One that is decorated already is returned
   * as it is.
   *
   * @throws IllegalStateException if this is the wrong Schema Cache jar for the class path
   */
  public static CachingDeserializer wrap(DebeziumEventDeserializationSchema delegate) {
    return delegate instanceof CachingDeserializer
        ? (CachingDeserializer) delegate
        : builder(delegate).build();
  }

  /**
   * Starts to configure a decorator. If {@code delegate} is one already, the new one replaces it,
   * starting from its settings.
   *
   * @throws IllegalStateException if this is the wrong Schema Cache jar for the class path
   */
  public static Builder builder(DebeziumEventDeserializationSchema delegate) {
    requireNonNull(delegate, "delegate must not be null");
    JarCheck.requireMatchingConnector();
    if (delegate instanceof CachingDeserializer) {
      CachingDeserializer decorated = (CachingDeserializer) delegate;
      return new Builder(decorated.delegate, decorated.settings);
    }
    return new Builder(delegate, Settings.DEFAULTS);
  }

  /** Returns a snapshot of the counters. Any thread may call this. */
  public DeserializerStats stats() {
    return fastPath().stats();
  }

  /**
   * Publishes {@link #stats} in a subgroup {@code schemaCache} of {@code group}. Call it once, in
   * the task, on the instance that deserializes: metrics do not survive serialization.
   */
  public void registerMetrics(MetricGroup group) {
    CacheMetrics.register(group, fastPath()::stats);
  }

  @Override
  public void deserialize(SourceRecord record, Collector<Event> out) throws Exception {
    if (fastPath().bypasses()) {
      delegate.deserialize(record, out);
    } else {
      super.deserialize(record).forEach(out::collect);
    }
  }

  /** The base class's dispatch asks each question once, which the delegate's DDL parser needs. */
  @Override
  public List<? extends Event> deserialize(SourceRecord record) throws Exception {
    return fastPath().bypasses() ? delegate.deserialize(record) : super.deserialize(record);
  }

  @Override
  public List<DataChangeEvent> deserializeDataChangeRecord(SourceRecord record) throws Exception {
    return fastPath().deserializeDataChange(record);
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

  private FastPath fastPath() {
    FastPath current = fastPath;
    return current != null ? current : start();
  }

  private synchronized FastPath start() {
    if (fastPath == null) {
      fastPath = new FastPath(delegate, settings);
    }
    return fastPath;
  }

  /** Configures a {@link CachingDeserializer}. */
  public static final class Builder {
    private final DebeziumEventDeserializationSchema delegate;
    private Settings settings;

    private Builder(DebeziumEventDeserializationSchema delegate, Settings settings) {
      this.delegate = delegate;
      this.settings = settings;
    }

    /**
     * Sets how many tables are cached; 10,000 by default.
     *
     * @throws IllegalArgumentException if {@code tables} is less than 1
     */
    public Builder maximumSize(long tables) {
      return settings(settings.withMaximumSize(tables));
    }

    /**
     * Sets whether table ids that differ only in letter case are one table, as under MySQL's {@code
     * lower_case_table_names=1}; false by default. This decides what a schema change evicts. Events
     * are the same either way.
     */
    public Builder caseInsensitiveTableIds(boolean enabled) {
      return settings(settings.withCaseInsensitiveTableIds(enabled));
    }

    /**
     * Declares that the overrides in the delegate's type inference read schemas alone, never
     * values; false by default, which leaves a custom inference uncached. <b>A false declaration
     * gives wrong rows.</b> Passing a value on to {@code super} does not count as reading it.
     */
    public Builder inferenceIgnoresValues(boolean declared) {
      return settings(settings.withInferenceIgnoresValues(declared));
    }

    /**
     * Sends every n-th record that the fast path serves through the delegate too; 0, the default,
     * sends none. On a difference the delegate's result is emitted, an error names the table and
     * column, and this instance leaves the fast path for good.
     *
     * @throws IllegalArgumentException if {@code records} is negative
     */
    public Builder verifyEvery(long records) {
      return settings(settings.withVerifyEvery(records));
    }

    Builder settings(Settings replacement) {
      this.settings = replacement;
      return this;
    }

    /** Returns a new decorator. */
    public CachingDeserializer build() {
      return new CachingDeserializer(delegate, settings, null);
    }
  }
}
