package io.schemacache.postgres;

import io.schemacache.internal.source.yaml.YamlSource;
import io.schemacache.postgres.fix.shape.MigrationOptions;
import java.util.Set;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.source.DataSource;

/**
 * The YAML source {@code type: postgres-cached}: the stock {@code postgres} source in a {@link
 * CachingSource}. Flink CDC finds this class as a service; programs have no need to call it.
 */
public final class CachedPostgresSourceFactory implements DataSourceFactory {
  // Every pipeline creates every factory and asks for its identifier. Neither may throw or link to
  // the connector or to core, or this jar would break jobs that do not use it.

  /** Creates the factory. */
  public CachedPostgresSourceFactory() {}

  @Override
  public String identifier() {
    return "postgres-cached";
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
      return new YamlSource(
          Postgres.TYPE, Postgres.RECORD_CLASS, CachingSource::of, MigrationOptions::applyTo);
    } catch (NoClassDefFoundError e) {
      throw new IllegalStateException(
          "This is the wrong Schema Cache jar: it lacks schema-cache-core."
              + " Use schema-cache-postgres-<version>-shaded.jar instead.",
          e);
    }
  }
}
