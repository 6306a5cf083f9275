package io.schemacache.mysql;

import java.util.function.Supplier;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.metrics.MetricGroup;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the decorator and its metrics into a new reader, or leaves the reader as stock. */
final class ReaderDecoration {
  private static final Logger LOG = LoggerFactory.getLogger(CachingSource.class);

  private ReaderDecoration() {}

  /** Installs a decorator. One that is there already stays, with its own settings. */
  static void install(SourceReader<?, ?> reader, Settings settings, MetricGroup metrics) {
    CachingDeserializer decorator;
    try {
      decorator = ReaderAccess.replaceDeserializer(reader, stock -> decorate(stock, settings));
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      LOG.warn(
          "Schema Cache fast path is off: this reader has no place for the decorator, so it runs as stock ({}).",
          e.toString());
      CacheMetrics.register(metrics, off());
      return;
    }
    decorator.registerMetrics(metrics);
  }

  static void disable(MetricGroup metrics) {
    LOG.info("Schema Cache fast path is off: schema-cache.enabled is false.");
    CacheMetrics.register(metrics, off());
  }

  private static CachingDeserializer decorate(
      DebeziumEventDeserializationSchema stock, Settings settings) {
    CachingDeserializer decorator =
        stock instanceof CachingDeserializer
            ? (CachingDeserializer) stock
            : CachingDeserializer.builder(stock).settings(settings).build();
    // Starts it now, while a failure to link still leaves the reader as it was.
    decorator.stats();
    return decorator;
  }

  private static Supplier<DeserializerStats> off() {
    DeserializerStats stats = DeserializerStats.off();
    return () -> stats;
  }
}
