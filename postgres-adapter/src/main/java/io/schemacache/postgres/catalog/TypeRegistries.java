package io.schemacache.postgres.catalog;

import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Fields;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each connection a type registry without reading every type again. Postgres has two types
 * for each table. The last one read is copied for as long as the server says that no type has
 * changed. Thread-safe.
 */
final class TypeRegistries {
  /**
   * A row gets another xmin whenever it changes. This covers all that a registry's two queries
   * read.
   */
  private static final String VERSION =
      Stream.of("pg_type", "pg_enum", "pg_namespace")
          .map(
              table ->
                  "(SELECT count(*) || ' ' || coalesce(sum(hashtext(oid::text || ' ' || xmin::text)), 0) FROM pg_catalog."
                      + table
                      + ")")
          .collect(
              Collectors.joining(" || ' ' || ", "SELECT ", " || current_schemas(false)::text"));

  private String version = "";
  private @Nullable TypeRegistry last;

  TypeRegistry of(PostgresConnection connection) throws SQLException, ReflectiveOperationException {
    // Asked first, so that a change during the read shows next time.
    String now = connection.queryAndMap(VERSION, rows -> rows.next() ? rows.getString(1) : "");
    synchronized (this) {
      if (last != null && now.equals(version)) {
        return copy(last, connection);
      }
    }
    TypeRegistry read = new TypeRegistry(connection);
    synchronized (this) {
      last = copy(read, null);
      version = now;
    }
    return read;
  }

  /**
   * A registry looks up the types that it lacks through its connection, and adds them to its maps.
   */
  private static TypeRegistry copy(TypeRegistry original, @Nullable PostgresConnection connection)
      throws ReflectiveOperationException {
    TypeRegistry copy = Copies.shallow(original, TypeRegistry.class);
    for (String map : new String[] {"nameToType", "oidToType"}) {
      Fields.write(copy, map, new HashMap<>((Map<?, ?>) Fields.read(original, map, Map.class)));
    }
    Object mapper = Fields.read(original, "sqlTypeMapper", Object.class);
    Fields.write(copy, "sqlTypeMapper", Copies.shallow(mapper, mapper.getClass()));
    Fields.write(copy, "connection", connection);
    Fields.write(Fields.read(copy, "sqlTypeMapper", Object.class), "connection", connection);
    return copy;
  }
}
