package io.schemacache.postgres.catalog;

import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresObjectUtils;
import io.debezium.connector.postgresql.PostgresValueConverter;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.PostgresDefaultValueConverter;
import io.debezium.relational.TableId;
import io.schemacache.internal.reflect.Fields;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.flink.cdc.connectors.base.config.JdbcSourceConfig;
import org.apache.flink.cdc.connectors.base.relational.connection.JdbcConnectionFactory;
import org.apache.flink.cdc.connectors.base.relational.connection.JdbcConnectionPoolFactory;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Makes a catalog's connections, and is the one way into the objects that hold stock's.
 * Thread-safe.
 */
final class Connections {
  /** Stock's, by which the server's views show its connections. */
  private static final String NAME = "postgres-cdc-connector";

  private final Catalog catalog;
  private final TypeRegistries registries = new TypeRegistries();

  /** Parsing a configuration compiles a pattern for each listed table. */
  private final Map<JdbcSourceConfig, PostgresConnectorConfig> parsed =
      Collections.synchronizedMap(new WeakHashMap<>());

  Connections(Catalog catalog) {
    this.catalog = catalog;
  }

  PostgresConnection open(JdbcSourceConfig source, JdbcConnectionPoolFactory pool)
      throws SQLException, ReflectiveOperationException {
    PostgresConnectorConfig config =
        parsed.computeIfAbsent(source, key -> ((PostgresSourceConfig) key).getDbzConnectorConfig());
    CatalogConnection connection =
        new CatalogConnection(
            catalog, config.getJdbcConfig(), NAME, new JdbcConnectionFactory(source, pool));
    try {
      TypeRegistry types = registries.of(connection);
      Fields.write(connection, "typeRegistry", types);
      PostgresValueConverter values =
          PostgresObjectUtils.newPostgresValueConverterBuilder(config).build(types);
      Fields.write(
          connection,
          "defaultValueConverter",
          new PostgresDefaultValueConverter(values, connection.getTimestampUtils()));
      return connection;
    } catch (SQLException | ReflectiveOperationException | RuntimeException | LinkageError e) {
      connection.close();
      throw e;
    }
  }

  /**
   * Replaces a context's connection everywhere, or nowhere: of two objects, one would reconnect and
   * never be closed.
   */
  void replaceIn(PostgresSourceFetchTaskContext context, @Nullable TableId table)
      throws ReflectiveOperationException {
    PostgresConnection stock = context.getConnection();
    PostgresConnection ours = CatalogConnection.replacing(stock, catalog, table);
    Object replication = context.getReplicationConnection();
    TypeRegistry types = stock.getTypeRegistry();
    List<Object> holders =
        Arrays.asList(
            context,
            replication,
            Fields.read(replication, "messageDecoder", Object.class),
            types,
            Fields.read(types, "sqlTypeMapper", Object.class));
    Map<java.lang.reflect.Field, Object> slots = new HashMap<>();
    for (Object holder : holders) {
      Fields.holding(holder, stock).forEach(field -> slots.put(field, holder));
    }
    for (Map.Entry<java.lang.reflect.Field, Object> slot : slots.entrySet()) {
      slot.getKey().set(slot.getValue(), ours);
    }
  }
}
