package io.schemacache.trial;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a source's one reader of the log on the calling thread. With no cluster there is no open
 * port, and with no checkpoint no position is ever confirmed to the server. Flink's interfaces are
 * proxied, since each release adds to them.
 *
 * @param <S> the source's split
 */
final class BareSource<S extends SourceSplit> {
  final SourceReader<Event, S> reader;
  private final SimpleVersionedSerializer<S> splits;

  /** Starts from a serialized split, or else where the source's options say. */
  BareSource(Source<Event, S, ?> source, byte @Nullable [] start) throws Exception {
    this.splits = source.getSplitSerializer();
    S split = start == null ? firstSplit(source) : splits.deserialize(splits.getVersion(), start);
    SourceReaderMetricGroup metrics = UnregisteredMetricsGroup.createSourceReaderMetricGroup();
    this.reader =
        source.createReader(
            proxy(
                SourceReaderContext.class,
                (self, method, args) -> answer(method.getName(), metrics)));
    reader.start();
    reader.addSplits(Collections.singletonList(split));
  }

  /** Returns the split as a checkpoint would hold it now. */
  S split() {
    return reader.snapshotState(0).get(0);
  }

  byte[] serializedSplit() throws IOException {
    return splits.serialize(split());
  }

  /** Returns what {@code reader.pollNext} needs in order to give its events to a consumer. */
  @SuppressWarnings("unchecked")
  static ReaderOutput<Event> outputTo(ThrowingConsumer<Event, Exception> consumer) {
    return proxy(
        ReaderOutput.class,
        (self, method, args) -> {
          if (method.getName().equals("collect")) {
            consumer.accept((Event) args[0]);
          }
          return method.getName().equals("createOutputForSplit") ? self : null;
        });
  }

  @SuppressWarnings("unchecked")
  private static <S extends SourceSplit> S firstSplit(Source<Event, S, ?> source) throws Exception {
    List<S> assigned = new ArrayList<>();
    SplitEnumeratorContext<S> context =
        proxy(
            SplitEnumeratorContext.class,
            (self, method, args) -> {
              if (method.getName().equals("assignSplit")) {
                assigned.add((S) args[0]);
              }
              return answer(
                  method.getName(), UnregisteredMetricsGroup.createSplitEnumeratorMetricGroup());
            });
    try (SplitEnumerator<S, ?> enumerator = source.createEnumerator(context)) {
      enumerator.start();
      enumerator.handleSplitRequest(0, null);
    }
    return assigned.get(0);
  }

  private static @Nullable Object answer(String question, Object metrics) {
    switch (question) {
      case "metricGroup":
        return metrics;
      case "getConfiguration":
        return new Configuration();
      case "getIndexOfSubtask":
        return 0;
      case "currentParallelism":
        return 1;
      case "registeredReaders":
        return Collections.singletonMap(0, new ReaderInfo(0, "localhost"));
      default:
        return null;
    }
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
