package io.schemacache.pipeline;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.source.ParsedOptions;
import io.schemacache.internal.source.yaml.StockFactories;
import io.schemacache.pipeline.stage.SinkPart;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.factories.DataSinkFactory;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.common.sink.DataSink;
import org.apache.flink.cdc.common.sink.FlinkSinkProvider;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A YAML sink type that is the stock one, with plans. Every pipeline makes every factory, so this
 * links to no connector.
 */
abstract class CachedSinkFactory implements DataSinkFactory {
  private static final Logger LOG = LoggerFactory.getLogger(CachedSinkFactory.class);

  private final String stockType;

  CachedSinkFactory(String stockType) {
    this.stockType = stockType;
  }

  /** Puts our serializers into a new sink of stock's, and returns them. */
  abstract List<SinkPart> install(Sink<Event> sink, CacheOptions options)
      throws ReflectiveOperationException;

  @Override
  public String identifier() {
    return stockType + "-cached";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return stockFactory(Thread.currentThread().getContextClassLoader())
        .map(Factory::requiredOptions)
        .orElse(Collections.emptySet());
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    Set<ConfigOption<?>> options = new HashSet<>(ParsedOptions.common());
    stockFactory(Thread.currentThread().getContextClassLoader())
        .ifPresent(stock -> options.addAll(stock.optionalOptions()));
    return options;
  }

  @Override
  public DataSink createDataSink(Context context) {
    DataSinkFactory factory = stockFactory(context.getClassLoader()).orElseThrow(this::missing);
    ParsedOptions options = ParsedOptions.ofSink(context.getFactoryConfiguration());
    DataSink stock =
        factory.createDataSink(
            Forwarding.allBut(
                Context.class, context, "getFactoryConfiguration", () -> options.stock));
    JobEditor editor = new JobEditor(factory, options.ours, context.getPipelineConfiguration());
    return Forwarding.to(DataSink.class, stock)
        .on(
            "getEventSinkProvider",
            (arguments, call) -> {
              Sink<Event> sink = ((FlinkSinkProvider) stock.getEventSinkProvider()).getSink();
              List<SinkPart> parts = partsFor(sink, options.ours);
              return FlinkSinkProvider.of(SinkProxy.of(sink, editor, parts));
            })
        .on(
            "getDataChangeEventHashFunctionProvider",
            (arguments, call) ->
                options.ours.enabled()
                    ? BinaryKeyHash.insteadOf(requireNonNull(call.call()))
                    : call.call())
        .build();
  }

  private List<SinkPart> partsFor(Sink<Event> sink, CacheOptions options) {
    try {
      return options.enabled() ? install(sink, options) : Collections.emptyList();
    } catch (ReflectiveOperationException | LinkageError e) {
      LOG.warn(
          "Schema Cache has no place in this release's {} sink, which runs as stock's: {}",
          stockType,
          e.toString());
      return Collections.emptyList();
    }
  }

  private Optional<DataSinkFactory> stockFactory(ClassLoader loader) {
    return StockFactories.find(DataSinkFactory.class, stockType, loader);
  }

  private IllegalStateException missing() {
    return new IllegalStateException(
        String.format(
            "The sink type %s needs the official connector, which is not on its class path. Put flink-cdc-pipeline-connector-%s-<version>.jar in the same folder as schema-cache-pipeline-<version>-shaded.jar.",
            identifier(), stockType));
  }
}
