package io.schemacache.internal.source.yaml;

import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.source.JarCheck;
import io.schemacache.internal.source.ParsedOptions;
import io.schemacache.internal.source.SourceWrapper;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.common.source.DataSource;
import org.apache.flink.cdc.common.source.EventSourceProvider;
import org.apache.flink.cdc.common.source.FlinkSourceProvider;
import org.apache.flink.cdc.common.source.MetadataAccessor;
import org.slf4j.LoggerFactory;

/** A YAML source type that is the stock one, in a {@link SourceWrapper}. */
public final class YamlSource {
  private final Connector connector;
  private final String recordClass;
  private final BiFunction<Source<Event, ?, ?>, ParsedOptions, SourceWrapper<Event, ?, ?>> wrapper;
  private final Consumer<Configuration> defaults;

  /**
   * Describes a type.
   *
   * @param recordClass see {@link JarCheck#requireMatching}
   * @param defaults changes the options that stock's factory gets
   */
  public YamlSource(
      String stockType,
      String recordClass,
      BiFunction<Source<Event, ?, ?>, ParsedOptions, SourceWrapper<Event, ?, ?>> wrapper,
      Consumer<Configuration> defaults) {
    this.defaults = defaults;
    this.connector = Connector.named(stockType);
    this.recordClass = recordClass;
    this.wrapper = wrapper;
  }

  public Set<ConfigOption<?>> requiredOptions() {
    return stockFactory(Thread.currentThread().getContextClassLoader())
        .map(Factory::requiredOptions)
        .orElse(Collections.emptySet());
  }

  public Set<ConfigOption<?>> optionalOptions() {
    Set<ConfigOption<?>> options = new HashSet<>(ParsedOptions.of(connector));
    stockFactory(Thread.currentThread().getContextClassLoader())
        .ifPresent(stock -> options.addAll(stock.optionalOptions()));
    return options;
  }

  public DataSource create(Factory.Context context) {
    DataSourceFactory factory =
        stockFactory(context.getClassLoader()).orElseThrow(() -> JarCheck.missing(connector));
    JarCheck.requireMatching(connector, recordClass);
    JobJars.add(context, factory);
    ParsedOptions options =
        new ParsedOptions(
            context.getFactoryConfiguration(), context.getPipelineConfiguration(), connector);
    if (options.ours.enabled()) {
      defaults.accept(options.stock);
    }
    DataSource stock =
        factory.createDataSource(
            Forwarding.allBut(
                Factory.Context.class, context, "getFactoryConfiguration", () -> options.stock));
    return Forwarding.to(DataSource.class, stock)
        .on(
            "getEventSourceProvider",
            (arguments, call) -> wrap(stock.getEventSourceProvider(), options))
        .on("getMetadataAccessor", (arguments, call) -> correct(stock, options))
        .build();
  }

  private MetadataAccessor correct(DataSource stock, ParsedOptions options) {
    MetadataAccessor tables = stock.getMetadataAccessor();
    return Forwarding.to(MetadataAccessor.class, tables)
        .on(
            "getTableSchema",
            (arguments, call) -> {
              if (!options.ours.enabled()) {
                return call.call();
              }
              TableId table = (TableId) arguments[0];
              return wrapper
                  .apply(
                      ((FlinkSourceProvider) stock.getEventSourceProvider()).getSource(), options)
                  .corrections()
                  .applyTo(table, tables.getTableSchema(table));
            })
        .build();
  }

  private EventSourceProvider wrap(EventSourceProvider stock, ParsedOptions options) {
    if (!(stock instanceof FlinkSourceProvider)) {
      LoggerFactory.getLogger(YamlSource.class)
          .warn(
              "Schema Cache fast path is off: {} provides no Flink Source, so the job runs as stock.",
              stock.getClass().getName());
      return stock;
    }
    FlinkSourceProvider provider = (FlinkSourceProvider) stock;
    return Forwarding.allBut(
        FlinkSourceProvider.class,
        provider,
        "getSource",
        () -> {
          SourceWrapper<Event, ?, ?> source = wrapper.apply(provider.getSource(), options);
          try {
            source.checkAtSubmission();
          } catch (SQLException e) {
            throw new IllegalStateException(
                "Schema Cache could not check the server's settings", e);
          }
          return source;
        });
  }

  private Optional<DataSourceFactory> stockFactory(ClassLoader loader) {
    return StockFactories.find(DataSourceFactory.class, connector.identifier(), loader);
  }
}
