package io.schemacache.internal.source;

import io.schemacache.internal.delegate.Connector;
import io.schemacache.internal.event.CacheMetrics;
import io.schemacache.internal.event.Options;
import io.schemacache.internal.reader.ReaderBusyTime;
import io.schemacache.internal.reader.SnapshotPoll;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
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
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A source whose readers get the decorator, and which is the stock source in all else. It has no
 * serialized fields, so a subclass keeps its own serialized form.
 *
 * @param <S> the stock source's split
 * @param <C> the stock source's enumerator state
 */
public abstract class SourceWrapper<S extends SourceSplit, C>
    implements Source<Event, S, C>, ResultTypeQueryable<Event> {
  // This class and its subclasses must link with Flink alone, in order to report that the
  // connector is missing. So no member's erasure names a class of Flink CDC, and no code converts
  // one to another type.
  private static final long serialVersionUID = 1L;

  protected SourceWrapper(Source<Event, S, C> delegate) {
    Set<String> lost = new TreeSet<>();
    addLostInterfaces(delegate.getClass(), lost);
    if (!lost.isEmpty()) {
      LoggerFactory.getLogger(SourceWrapper.class)
          .warn(
              "Schema Cache's wrapper does not implement {}, as {} does. Flink will not use what"
                  + " that offers in this job. The events are not affected.",
              lost,
              delegate.getClass().getName());
    }
  }

  protected abstract Source<Event, S, C> delegate();

  protected abstract Options options();

  protected abstract Connector connector();

  /**
   * Registers the adapter's own metrics, just before a reader is made, and returns what it adds to
   * a decorated one.
   */
  protected ReaderDecoration.Extension extension(MetricGroup metrics) {
    return (reader, fastPath) -> Optional.empty();
  }

  /** Runs just before an enumerator is made or restored. */
  protected void beforeEnumerator() {}

  @Override
  public SourceReader<Event, S> createReader(SourceReaderContext context) throws Exception {
    MetricGroup metrics = CacheMetrics.groupIn(context.metricGroup());
    ReaderDecoration.Extension adapters = extension(metrics);
    SourceReader<Event, S> reader = delegate().createReader(context);
    Connector connector = connector();
    ReaderBusyTime busyTime = new ReaderBusyTime(connector);
    metrics.gauge("readerBusyTimeMsPerSecond", busyTime);
    busyTime.follow(reader);
    List<ReaderDecoration.Extension> extensions =
        Arrays.asList(
            adapters,
            (decorated, fastPath) ->
                SnapshotPoll.install(decorated, connector, options().pollIntervalMillis() != 0));
    ReaderDecoration.install(
        reader,
        options(),
        context.metricGroup(),
        connector.owns(reader) ? extensions : Collections.emptyList());
    return reader;
  }

  @Override
  public Boundedness getBoundedness() {
    return delegate().getBoundedness();
  }

  @Override
  public SplitEnumerator<S, C> createEnumerator(SplitEnumeratorContext<S> context)
      throws Exception {
    beforeEnumerator();
    return delegate().createEnumerator(context);
  }

  @Override
  public SplitEnumerator<S, C> restoreEnumerator(SplitEnumeratorContext<S> context, C checkpoint)
      throws Exception {
    beforeEnumerator();
    return delegate().restoreEnumerator(context, checkpoint);
  }

  @Override
  public SimpleVersionedSerializer<S> getSplitSerializer() {
    return delegate().getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<C> getEnumeratorCheckpointSerializer() {
    return delegate().getEnumeratorCheckpointSerializer();
  }

  @Override
  @SuppressWarnings("unchecked") // A Source<Event> can only describe Event.
  public TypeInformation<Event> getProducedType() {
    return delegate() instanceof ResultTypeQueryable
        ? ((ResultTypeQueryable<Event>) delegate()).getProducedType()
        : TypeInformation.class.cast(new EventTypeInfo());
  }

  private static void addLostInterfaces(@Nullable Class<?> type, Set<String> lost) {
    if (type == null || type.isAssignableFrom(SourceWrapper.class)) {
      return;
    }
    if (type.isInterface()) {
      lost.add(type.getName());
    }
    addLostInterfaces(type.getSuperclass(), lost);
    for (Class<?> parent : type.getInterfaces()) {
      addLostInterfaces(parent, lost);
    }
  }
}
