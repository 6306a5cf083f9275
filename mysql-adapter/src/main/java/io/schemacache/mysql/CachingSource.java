package io.schemacache.mysql;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.runtime.typeutils.EventTypeInfo;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * A {@code MySqlSource<Event>} whose readers use a {@link CachingDeserializer} and publish its
 * metrics.
 *
 * <pre>{@code
 * env.fromSource(CachingSource.wrap(source), WatermarkStrategy.noWatermarks(), "mysql");
 * }</pre>
 *
 * <p>Splits, state, event type and serializers are the stock source's, so savepoints restore in
 * both directions. For other settings than the defaults, build the source with a {@link
 * CachingDeserializer} that has them. A reader with no place for the decorator runs as stock, with
 * a warning and the metric {@code fastPathEnabled} at 0.
 *
 * @param <S> the stock source's split
 * @param <C> the stock source's enumerator state
 */
public final class CachingSource<S extends SourceSplit, C>
    implements Source<Event, S, C>, ResultTypeQueryable<Event> {
  // No member may mention a connector class: this class has to load in order to report their
  // absence.
  private static final long serialVersionUID = 1L;

  private final Source<Event, S, C> delegate;
  private final Settings settings;
  private final boolean enabled;

  CachingSource(Source<Event, S, C> delegate, Settings settings, boolean enabled) {
    this.delegate = delegate;
    this.settings = settings;
    this.enabled = enabled;
  }

  /**
   * Wraps a source. One that is wrapped already is returned as it is.
   *
   * @throws IllegalStateException if this is the wrong Schema Cache jar for the class path
   */
  public static <S extends SourceSplit, C> CachingSource<S, C> wrap(Source<Event, S, C> source) {
    requireNonNull(source, "source must not be null");
    JarCheck.requireMatchingConnector();
    return source instanceof CachingSource
        ? (CachingSource<S, C>) source
        : new CachingSource<>(source, Settings.DEFAULTS, true);
  }

  @Override
  public SourceReader<Event, S> createReader(SourceReaderContext context) throws Exception {
    SourceReader<Event, S> reader = delegate.createReader(context);
    if (enabled) {
      ReaderDecoration.install(reader, settings, context.metricGroup());
    } else {
      ReaderDecoration.disable(context.metricGroup());
    }
    return reader;
  }

  @Override
  public Boundedness getBoundedness() {
    return delegate.getBoundedness();
  }

  @Override
  public SplitEnumerator<S, C> createEnumerator(SplitEnumeratorContext<S> context)
      throws Exception {
    return delegate.createEnumerator(context);
  }

  @Override
  public SplitEnumerator<S, C> restoreEnumerator(SplitEnumeratorContext<S> context, C checkpoint)
      throws Exception {
    return delegate.restoreEnumerator(context, checkpoint);
  }

  @Override
  public SimpleVersionedSerializer<S> getSplitSerializer() {
    return delegate.getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<C> getEnumeratorCheckpointSerializer() {
    return delegate.getEnumeratorCheckpointSerializer();
  }

  @Override
  @SuppressWarnings("unchecked") // A Source<Event> can only describe Event.
  public TypeInformation<Event> getProducedType() {
    return delegate instanceof ResultTypeQueryable
        ? ((ResultTypeQueryable<Event>) delegate).getProducedType()
        : new EventTypeInfo();
  }

  /** The CLI ships only the jar that holds the factory, so the cluster is the first to notice. */
  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    if (!JarCheck.isConnectorVisible()) {
      throw new InvalidObjectException(
          "The official MySQL connector did not reach the cluster, or Schema Cache's class loader cannot see it."
              + " Submit the pipeline with --jar <path>/flink-cdc-pipeline-connector-mysql-<version>.jar,"
              + " or put both jars in the same folder of the cluster's class path.");
    }
    in.defaultReadObject();
  }
}
