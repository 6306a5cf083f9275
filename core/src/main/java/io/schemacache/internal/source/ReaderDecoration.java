package io.schemacache.internal.source;

import io.schemacache.internal.output.event.CacheMetrics;
import io.schemacache.internal.output.event.Decorator;
import io.schemacache.internal.output.event.FastPath;
import io.schemacache.internal.runtime.Metrics;
import io.schemacache.internal.runtime.Options;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.metrics.MetricGroup;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the decorator and its metrics into a new reader, or leaves the reader as stock. */
public final class ReaderDecoration {
  private static final Logger LOG = LoggerFactory.getLogger(SourceWrapper.class);

  /** What is added to a connector's own reader, once that has a decorator. */
  public interface Extension {
    /** Installs itself, and returns its sentence for the start-up line, if it has one. */
    Optional<String> install(SourceReader<?, ?> reader, FastPath fastPath);
  }

  private ReaderDecoration() {}

  /**
   * Installs a decorator. One that is there already stays, with its own options.
   *
   * @param fixes the start-up line's sentence on the fixes, with a space before it, or nothing
   */
  public static void install(
      SourceReader<?, ?> reader,
      Options options,
      MetricGroup metrics,
      List<Extension> extensions,
      String fixes) {
    String signature = fixes + Metrics.signature(metrics);
    if (!options.enabled()) {
      LOG.info("Schema Cache fast path is off: schema-cache.enabled is false.{}", signature);
      CacheMetrics.registerOff(metrics);
      return;
    }

    FastPath fastPath;
    try {
      DeserializerAccess access = new DeserializerAccess(reader);
      DebeziumEventDeserializationSchema stock = access.deserializer();
      Decorator decorator =
          stock instanceof Decorator ? (Decorator) stock : new Decorator(stock, options);
      // This comes first, while a failure to link still leaves the reader as it was.
      fastPath = FastPath.of(decorator);
      access.replaceDeserializer(decorator);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      LOG.warn(
          "Schema Cache fast path is off: this reader has no place for the decorator, so it converts rows as stock does ({}).{}",
          e.toString(),
          signature);
      CacheMetrics.registerOff(metrics);
      return;
    }
    StringBuilder remarks = new StringBuilder();
    for (Extension extension : extensions) {
      extension.install(reader, fastPath).ifPresent(remark -> remarks.append(' ').append(remark));
    }
    fastPath.start(remarks + signature);
    CacheMetrics.register(metrics, fastPath);
  }

  /** Returns the state of the decorator in a reader, if it has one. */
  public static Optional<FastPath> fastPathIn(SourceReader<?, ?> reader)
      throws ReflectiveOperationException {
    DebeziumEventDeserializationSchema current = new DeserializerAccess(reader).deserializer();
    return current instanceof Decorator
        ? Optional.of(FastPath.of((Decorator) current))
        : Optional.empty();
  }
}
