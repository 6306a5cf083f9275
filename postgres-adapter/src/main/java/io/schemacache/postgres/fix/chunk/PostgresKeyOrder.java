package io.schemacache.postgres.fix.chunk;

import io.debezium.relational.TableId;
import io.schemacache.internal.fix.ChunkKey;
import io.schemacache.internal.fix.KeyOrder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;

/** Has Postgres compare a key as it would the column's value. */
final class PostgresKeyOrder extends KeyOrder {
  private static final String COLUMN =
      "SELECT coalesce(format_type(nullif(typbasetype, 0), typtypmod), format_type(atttypid, atttypmod)),"
          + " (SELECT ' COLLATE ' || collnamespace::regnamespace || '.' || quote_ident(collname) FROM pg_collation WHERE oid = attcollation)"
          + " FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = to_regclass(?) AND attname = ?";

  private final PostgresSourceFetchTaskContext context;
  private final TableId table;
  private final String column;

  PostgresKeyOrder(PostgresSourceFetchTaskContext context, TableId table, String column) {
    super(
        new ChunkKey(
            column, ((PostgresSourceConfig) context.getSourceConfig()).getDbzProperties()));
    this.context = context;
    this.table = table;
    this.column = column;
  }

  @Override
  protected Connection connection() throws SQLException {
    return context.getConnection().connection();
  }

  @Override
  protected String comparison() throws SQLException {
    try (PreparedStatement query = connection().prepareStatement(COLUMN)) {
      query.setString(1, table.toQuotedString('"'));
      query.setString(2, column);
      try (ResultSet found = query.executeQuery()) {
        if (!found.next()) {
          return "? >= ?"; // The table has gone since.
        }
        // Without its modifier, a type rounds no key.
        String type =
            found.getString(1).startsWith("time")
                ? found.getString(1).replaceFirst("\\(\\d\\)", "")
                : found.getString(1);
        if (type.startsWith("interval")) {
          return "? * interval '1 microsecond' >= ?";
        }
        // Stock's splitter reads a uuid as text.
        return "CAST(? AS "
            + type
            + ")"
            + Objects.toString(found.getString(2), "")
            + (type.equals("uuid") ? " >= CAST(? AS uuid)" : " >= ?");
      }
    }
  }
}
