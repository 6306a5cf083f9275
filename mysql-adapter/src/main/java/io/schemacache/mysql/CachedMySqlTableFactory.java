package io.schemacache.mysql;

import io.schemacache.internal.source.sql.SqlConnector;
import java.util.Collections;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/**
 * The SQL connector {@code mysql-cdc-cached}: the stock {@code mysql-cdc} source in a {@link
 * CachingSource}. Flink finds this class as a service; programs have no need to call it.
 */
public final class CachedMySqlTableFactory implements DynamicTableSourceFactory {
  // Every SQL job creates every factory and asks for its identifier. Neither may throw or link to
  // the connector or to core, or this jar would break jobs that do not use it.

  /** Creates the factory. */
  public CachedMySqlTableFactory() {}

  @Override
  public String factoryIdentifier() {
    return "mysql-cdc-cached";
  }

  /** Returns none: stock's factory checks its own options. */
  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Collections.emptySet();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Collections.emptySet();
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    try {
      return new SqlConnector(MySql.TYPE, MySql.RECORD_CLASS, CachingSource::ofTable)
          .create(context);
    } catch (NoClassDefFoundError e) {
      throw new IllegalStateException(
          "This is the wrong Schema Cache jar, or the connector's is incomplete. Use schema-cache-mysql-<version>-shaded.jar"
              + " beside flink-sql-connector-mysql-cdc-<version>.jar.",
          e);
    }
  }
}
