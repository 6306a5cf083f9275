package io.schemacache.postgres.fix;

import io.debezium.relational.TableId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.jspecify.annotations.Nullable;

/** What the catalog says of one table, and Debezium does not ask. */
final class TableFacts {
  /** Columns that came with later versions of Postgres are read through JSON. */
  private static final String QUERY =
      "SELECT attname, relkind = 'p',"
          + " coalesce(format_type(nullif(typbasetype, 0), typtypmod), format_type(atttypid, atttypmod)),"
          + " coalesce(to_jsonb(a) ->> 'attgenerated', '') <> '',"
          + " coalesce(to_jsonb(r) ->> 'prattrs' !~ ('\\m' || attnum || '\\M'), false), %s"
          + " FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"
          + " JOIN pg_attribute a ON attrelid = c.oid JOIN pg_type t ON t.oid = atttypid"
          + " LEFT JOIN pg_publication_rel r ON prrelid = c.oid"
          + " AND prpubid = (SELECT oid FROM pg_publication WHERE pubname = ?)"
          + " WHERE nspname = ? AND relname = ? AND attnum > 0 AND NOT attisdropped ORDER BY attnum";

  /** Each column's type beneath any domain, as in {@code numeric(38,0)}. */
  final Map<String, String> types = new LinkedHashMap<>();

  final Set<String> generated = new HashSet<>();
  final Set<String> unpublished = new HashSet<>();
  boolean partitioned;

  /** The publication's condition on the rows. */
  @Nullable String rowFilter;

  TableFacts(Connection database, PostgresSourceConfig config, TableId table) throws SQLException {
    boolean published = new ServerCheck(config, null).applies();
    boolean hasFilters = database.getMetaData().getDatabaseMajorVersion() >= 15;
    try (PreparedStatement query =
        database.prepareStatement(
            QUERY.replace("%s", hasFilters ? "pg_get_expr(prqual, prrelid)" : "NULL"))) {
      query.setString(
          1,
          published
              ? config.getDbzProperties().getProperty("publication.name", Publication.DEFAULT_NAME)
              : null);
      query.setString(2, table.schema());
      query.setString(3, table.table());
      try (ResultSet columns = query.executeQuery()) {
        while (columns.next()) {
          String name = columns.getString(1);
          partitioned = columns.getBoolean(2);
          types.put(name, columns.getString(3));
          if (published && columns.getBoolean(4)) {
            generated.add(name);
          } else if (columns.getBoolean(5)) {
            unpublished.add(name);
          }
          rowFilter = columns.getString(6);
        }
      }
    }
  }
}
