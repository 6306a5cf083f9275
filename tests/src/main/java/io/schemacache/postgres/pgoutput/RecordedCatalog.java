package io.schemacache.postgres.pgoutput;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.PostgresValueConverter;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.PostgresDefaultValueConverter;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.relational.TableId;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.testkit.Readers;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.objenesis.ObjenesisStd;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.TimestampUtils;
import org.postgresql.jdbc.TypeInfoCache;

/**
 * Answers for the catalog of the server that made a recording: built-in scalar types, nullable
 * columns, and the key {@code id}.
 */
@SuppressWarnings("NullAway") // Test kit.
public final class RecordedCatalog extends PostgresConnection {
  private final TypeRegistry types;
  private final PostgresDefaultValueConverter defaults;

  public RecordedCatalog(PostgresConnectorConfig config) {
    super(config.getJdbcConfig(), "recorded");
    try {
      types = new ObjenesisStd().newInstance(TypeRegistry.class);
      Map<String, PostgresType> byName = new HashMap<>();
      Map<Integer, PostgresType> byOid = new HashMap<>();
      Fields.write(types, "nameToType", byName);
      Fields.write(types, "oidToType", byOid);
      TypeInfoCache driver = new TypeInfoCache(null, Integer.MAX_VALUE);
      driver.addCoreType("varbit", Oid.VARBIT, Types.OTHER, "java.lang.String", Oid.VARBIT_ARRAY);
      driver.addCoreType("uuid", Oid.UUID, Types.OTHER, "java.util.UUID", Oid.UUID_ARRAY);
      driver.addCoreType("xml", Oid.XML, Types.SQLXML, "java.sql.SQLXML", Oid.XML_ARRAY);
      for (String name :
          "bool int2 int4 int8 oid float4 float8 numeric money text varchar bpchar bytea bit varbit date time timetz timestamp timestamptz uuid json xml point"
              .split(" ", -1)) {
        PostgresType type =
            new PostgresType.Builder(
                    types,
                    name,
                    driver.getPGType(name),
                    driver.getSQLType(name),
                    TypeRegistry.NO_TYPE_MODIFIER,
                    driver)
                .build();
        byName.put(name, type);
        byOid.put(type.getOid(), type);
      }
      defaults =
          new PostgresDefaultValueConverter(
              PostgresValueConverter.of(config, UTF_8, types),
              new TimestampUtils(false, TimeZone::getDefault));
    } catch (ReflectiveOperationException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public TypeRegistry getTypeRegistry() {
    return types;
  }

  @Override
  public PostgresDefaultValueConverter getDefaultValueConverter() {
    return defaults;
  }

  @Override
  public List<String> readPrimaryKeyNames(DatabaseMetaData metadata, TableId id) {
    return new ArrayList<>(List.of("id"));
  }

  /** The streaming loop probes its connection. */
  @Override
  public JdbcConnection prepareQuery(String probe) {
    return this;
  }

  @Override
  public JdbcConnection commit() {
    return this;
  }

  /** Its metadata lists no columns, which the decoder takes to be nullable. */
  @Override
  public synchronized Connection connection() {
    ResultSet none = Readers.proxy(ResultSet.class, (self, method, args) -> false);
    DatabaseMetaData metadata = Readers.proxy(DatabaseMetaData.class, (self, method, args) -> none);
    return Readers.proxy(Connection.class, (self, method, args) -> metadata);
  }
}
