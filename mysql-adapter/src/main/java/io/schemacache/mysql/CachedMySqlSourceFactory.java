package io.schemacache.mysql;

import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.common.source.DataSource;
import org.apache.flink.cdc.common.source.EventSourceProvider;
import org.apache.flink.cdc.common.source.FlinkSourceProvider;
import org.slf4j.LoggerFactory;

/**
 * The YAML source {@code type: mysql-cached}: the stock {@code mysql} source in a {@link
 * CachingSource}. Flink CDC finds this class as a service; programs have no need to call it.
 */
public final class CachedMySqlSourceFactory implements DataSourceFactory {
  // Every pipeline creates every factory and asks for its identifier. Neither may throw or link to
  // the connector, or this jar would break jobs that do not use it.

  /** Creates the factory. */
  public CachedMySqlSourceFactory() {}

  @Override
  public String identifier() {
    return "mysql-cached";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return stockFactory(Thread.currentThread().getContextClassLoader())
        .map(Factory::requiredOptions)
        .orElse(Collections.emptySet());
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    Set<ConfigOption<?>> options = new HashSet<>(YamlOptions.ALL);
    stockFactory(Thread.currentThread().getContextClassLoader())
        .ifPresent(stock -> options.addAll(stock.optionalOptions()));
    return options;
  }

  @Override
  public DataSource createDataSource(Context context) {
    // The jars come first: the plain one, alone in a lib folder, cannot even read the options.
    DataSourceFactory factory =
        stockFactory(context.getClassLoader()).orElseThrow(JarCheck::missingConnector);
    JarCheck.requireMatchingConnector();
    YamlOptions options = new YamlOptions(context.getFactoryConfiguration());
    DataSource stock =
        factory.createDataSource(
            Forwarding.allBut(
                Context.class, context, "getFactoryConfiguration", () -> options.stockOptions));
    return Forwarding.allBut(
        DataSource.class,
        stock,
        "getEventSourceProvider",
        () -> wrap(stock.getEventSourceProvider(), options));
  }

  private static EventSourceProvider wrap(EventSourceProvider stock, YamlOptions options) {
    if (!(stock instanceof FlinkSourceProvider)) {
      LoggerFactory.getLogger(CachedMySqlSourceFactory.class)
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
        () -> new CachingSource<>(provider.getSource(), options.settings, options.enabled));
  }

  private static Optional<DataSourceFactory> stockFactory(ClassLoader loader) {
    for (Factory factory : ServiceLoader.load(Factory.class, loader)) {
      if (factory instanceof DataSourceFactory && factory.identifier().equals("mysql")) {
        return Optional.of((DataSourceFactory) factory);
      }
    }
    return Optional.empty();
  }
}
