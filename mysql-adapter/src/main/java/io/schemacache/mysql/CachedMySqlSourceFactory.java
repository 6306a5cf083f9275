package io.schemacache.mysql;

import io.schemacache.internal.source.yaml.YamlSource;
import java.util.Set;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.source.DataSource;

/**
 * The YAML source {@code type: mysql-cached}: the stock {@code mysql} source in a {@link
 * CachingSource}. Flink CDC finds this class as a service; programs have no need to call it.
 */
public final class CachedMySqlSourceFactory implements DataSourceFactory {
  // Every pipeline creates every factory and asks for its identifier. Neither may throw or link to
  // the connector or to core, or this jar would break jobs that do not use it.

  /** Creates the factory. */
  public CachedMySqlSourceFactory() {}

  @Override
  public String identifier() {
    return "mysql-cached";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return type().requiredOptions();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return type().optionalOptions();
  }

  @Override
  public DataSource createDataSource(Context context) {
    return type().create(context);
  }

  private static YamlSource type() {
    try {
      return new YamlSource(MySql.TYPE, MySql.RECORD_CLASS, CachingSource::of, options -> {});
    } catch (NoClassDefFoundError e) {
      throw new IllegalStateException(
          "This is the wrong Schema Cache jar: it lacks schema-cache-core."
              + " Use schema-cache-mysql-<version>-shaded.jar instead.",
          e);
    }
  }
}
