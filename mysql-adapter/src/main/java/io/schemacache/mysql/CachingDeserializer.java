package io.schemacache.mysql;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.output.event.Decorator;
import io.schemacache.internal.output.event.DecoratorBuilder;
import io.schemacache.internal.runtime.CacheOptions;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;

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

  private CachingDeserializer(DebeziumEventDeserializationSchema delegate, CacheOptions options) {
    super(delegate, options);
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
    return new Builder(delegate);
  }

  /** Returns a snapshot of the counters. Any thread may call this. */
  public DeserializerStats stats() {
    return new DeserializerStats(this);
  }

  /** Configures a {@link CachingDeserializer}. */
  public static final class Builder extends DecoratorBuilder<Builder> {
    private Builder(DebeziumEventDeserializationSchema delegate) {
      super(delegate);
    }

    /**
     * Sets whether a {@link CachingSource} around this decorator's MySQL source also plans the
     * binlog thread's work; true by default.
     */
    public Builder binlogEnabled(boolean enabled) {
      return with(options.withPart(MySqlAdditions.PLANS, enabled));
    }

    /** Returns a new decorator. */
    public CachingDeserializer build() {
      return new CachingDeserializer(delegate, options);
    }
  }
}
