package io.schemacache.postgres;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.output.event.Decorator;
import io.schemacache.internal.output.event.DecoratorBuilder;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.postgres.catalog.Catalog;
import io.schemacache.postgres.pgoutput.PgoutputSession;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;

/**
 * Decorates a Postgres deserializer so that it works out a row's type once per table schema.
 *
 * <p>Every record gives the delegate's events, byte for byte, or its exception. Use one instance
 * per thread, as Flink does. A serialized copy has the same delegate and settings, an empty cache
 * and zero counters.
 */
public final class CachingDeserializer extends Decorator {
  private static final long serialVersionUID = 1L;

  private CachingDeserializer(DebeziumEventDeserializationSchema delegate, CacheOptions options) {
    super(delegate, options);
  }

  /**
   * Decorates a deserializer. One that is decorated already keeps its settings.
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
    Postgres.requireMatchingJar();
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
     * Sets whether a {@link CachingSource} around this decorator's source reads each table's schema
     * alone; true by default.
     */
    public Builder catalogEnabled(boolean enabled) {
      return with(options.withPart(Catalog.NAME, enabled));
    }

    /**
     * Sets whether a {@link CachingSource} around this decorator's source also plans the work of
     * the thread that reads the slot; true by default.
     */
    public Builder pgoutputEnabled(boolean enabled) {
      return with(options.withPart(PgoutputSession.NAME, enabled));
    }

    /** Returns a new decorator. */
    public CachingDeserializer build() {
      return new CachingDeserializer(delegate, options);
    }
  }
}
