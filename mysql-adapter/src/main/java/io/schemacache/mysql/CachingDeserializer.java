package io.schemacache.mysql;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.event.CacheMetrics;
import io.schemacache.internal.event.Decorator;
import io.schemacache.internal.event.FastPath;
import io.schemacache.internal.event.Options;
import io.schemacache.mysql.binlog.BinlogExtension;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.metrics.MetricGroup;

/**
 * Decorates a Flink CDC deserializer so that it works out a row's type once per table schema.
 *
 * <pre>{@code
 * DebeziumEventDeserializationSchema fast = CachingDeserializer.wrap(deserializer);
 * }</pre>
 *
 * <p>Every record gives the same events, byte for byte, or the same exception as the delegate
 * would. Where that is in doubt the delegate gets the record, and {@link #stats} says why. The
 * delegate's converters may then run twice for that record, so they should have no side effects.
 *
 * <p>Use one instance per thread, as Flink does. If threads share one, their rows are still right,
 * but overlapping calls go to the delegate. Serialization keeps the delegate and the settings; the
 * copy starts with an empty cache and zero counters. There is nothing to close.
 */
public final class CachingDeserializer extends Decorator {
  private static final long serialVersionUID = 1L;

  private final DebeziumEventDeserializationSchema delegate;
  private final Settings settings;

  private CachingDeserializer(DebeziumEventDeserializationSchema delegate, Options options) {
    super(delegate);
    this.delegate = delegate;
    this.settings = new Settings(options);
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
    MySql.requireMatchingJar();
    if (delegate instanceof CachingDeserializer) {
      CachingDeserializer decorated = (CachingDeserializer) delegate;
      return new Builder(decorated.delegate, decorated.options());
    }
    return new Builder(delegate, Options.DEFAULTS);
  }

  /** Returns a snapshot of the counters. Any thread may call this. */
  public DeserializerStats stats() {
    return new DeserializerStats(FastPath.of(this).counts());
  }

  /**
   * Publishes {@link #stats} in a subgroup {@code schemaCache} of {@code group}. Call it once, in
   * the task, on the instance that deserializes: metrics do not survive serialization.
   */
  public void registerMetrics(MetricGroup group) {
    FastPath fastPath = FastPath.of(this);
    fastPath.start(CacheMetrics.signature(group));
    CacheMetrics.register(group, fastPath::counts);
  }

  @Override
  protected DebeziumEventDeserializationSchema delegate() {
    return delegate;
  }

  @Override
  protected Options options() {
    return settings.toOptions();
  }

  /** Configures a {@link CachingDeserializer}. */
  public static final class Builder {
    private final DebeziumEventDeserializationSchema delegate;
    private Options options;

    private Builder(DebeziumEventDeserializationSchema delegate, Options options) {
      this.delegate = delegate;
      this.options = options;
    }

    /**
     * Sets how many tables are cached, whatever memory they take. By default any number are, within
     * 64 MiB.
     *
     * @throws IllegalArgumentException if {@code tables} is less than 1
     */
    public Builder maximumSize(long tables) {
      return with(options.withMaximumSize(tables));
    }

    /**
     * Sets whether table ids that differ only in letter case are one table, as under MySQL's {@code
     * lower_case_table_names=1}; false by default. This decides what a schema change evicts. Events
     * are the same either way.
     */
    public Builder caseInsensitiveTableIds(boolean enabled) {
      return with(options.withCaseInsensitiveTableIds(enabled));
    }

    /**
     * Declares that the overrides in the delegate's type inference read schemas alone, never
     * values; false by default, which leaves a custom inference uncached. <b>A false declaration
     * gives wrong rows.</b> Passing a value on to {@code super} does not count as reading it.
     */
    public Builder inferenceIgnoresValues(boolean declared) {
      return with(options.withInferenceIgnoresValues(declared));
    }

    /**
     * Sends every n-th record that the fast path serves through the delegate too; 0, the default,
     * sends none. On a difference the delegate's result is emitted, an error names the table and
     * column, and this instance leaves the fast path for good.
     *
     * @throws IllegalArgumentException if {@code records} is negative
     */
    public Builder verifyEvery(long records) {
      return with(options.withVerifyEvery(records));
    }

    /**
     * Sets whether a {@link CachingSource} around this decorator's MySQL source also plans the
     * binlog thread's work; true by default.
     */
    public Builder binlogEnabled(boolean enabled) {
      return with(options.withPart(BinlogExtension.NAME, enabled));
    }

    private Builder with(Options replacement) {
      this.options = replacement;
      return this;
    }

    /** Returns a new decorator. */
    public CachingDeserializer build() {
      return new CachingDeserializer(delegate, options);
    }
  }
}
