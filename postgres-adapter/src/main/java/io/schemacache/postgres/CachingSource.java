package io.schemacache.postgres;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.delegate.Connector;
import io.schemacache.internal.event.Options;
import io.schemacache.internal.source.JarCheck;
import io.schemacache.internal.source.ReaderDecoration;
import io.schemacache.internal.source.SourceWrapper;
import io.schemacache.postgres.catalog.SteadySerializer;
import java.io.IOException;
import java.io.ObjectInputStream;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.metrics.MetricGroup;

/**
 * A {@code PostgresIncrementalSource<Event>} whose readers decorate their deserializer, as {@link
 * CachingDeserializer} does, and publish its metrics. It also reads each table's schema alone,
 * where stock reads all for each, and plans the reading of {@code pgoutput}.
 *
 * <pre>{@code
 * env.fromSource(CachingSource.wrap(source), WatermarkStrategy.noWatermarks(), "postgres");
 * }</pre>
 *
 * <p>Splits, state, event type and serializers are the stock source's, so savepoints restore in
 * both directions. For other settings than the defaults, build the source with a {@link
 * CachingDeserializer} that has them.
 *
 * @param <S> the stock source's split
 * @param <C> the stock source's enumerator state
 */
public final class CachingSource<S extends SourceSplit, C> extends SourceWrapper<S, C> {
  private static final long serialVersionUID = 1L;

  private final Source<Event, S, C> delegate;
  private final Options options;

  private CachingSource(Source<Event, S, C> delegate, Options options) {
    super(delegate);
    this.delegate = delegate;
    this.options = options;
  }

  /**
   * Wraps a source. One that is wrapped already is returned as it is.
   *
   * @throws IllegalStateException if this is the wrong Schema Cache jar for the class path
   */
  public static <S extends SourceSplit, C> CachingSource<S, C> wrap(Source<Event, S, C> source) {
    requireNonNull(source, "source must not be null");
    Postgres.requireMatchingJar();
    return source instanceof CachingSource
        ? (CachingSource<S, C>) source
        : new CachingSource<>(source, Options.DEFAULTS);
  }

  static Source<Event, ?, ?> of(Source<Event, ?, ?> source, Options options) {
    return new CachingSource<>(source, options);
  }

  @Override
  protected Source<Event, S, C> delegate() {
    return delegate;
  }

  @Override
  protected Options options() {
    return options;
  }

  @Override
  protected Connector connector() {
    return Connector.named(Postgres.TYPE);
  }

  @Override
  protected ReaderDecoration.Extension extension(MetricGroup metrics) {
    return new Parts(delegate, options).register(metrics);
  }

  @Override
  protected void beforeEnumerator() {
    new Parts(delegate, options);
  }

  @Override
  public SimpleVersionedSerializer<C> getEnumeratorCheckpointSerializer() {
    SimpleVersionedSerializer<C> stock = super.getEnumeratorCheckpointSerializer();
    return options.enabled() ? new SteadySerializer<>(stock) : stock;
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    JarCheck.readFields(in, connector());
  }
}
