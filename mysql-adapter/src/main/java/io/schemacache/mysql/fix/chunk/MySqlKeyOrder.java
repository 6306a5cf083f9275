package io.schemacache.mysql.fix.chunk;

import io.debezium.jdbc.JdbcConnection;
import io.debezium.relational.Column;
import io.debezium.relational.TableId;
import io.debezium.time.ZonedTimestamp;
import io.schemacache.internal.fix.ChunkKey;
import io.schemacache.internal.fix.KeyOrder;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Locale;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.utils.ChunkUtils;

/** Has MySQL compare a key as it would the column's value. */
final class MySqlKeyOrder extends KeyOrder {
  private final JdbcConnection server;
  private final TableId table;
  private final Column column;

  /** False for a TIMESTAMP too, if a custom converter prints it. */
  private final boolean givesInstants;

  /** The reader's own connection binds a time as the query of a chunk does. */
  static KeyOrder of(StatefulTaskContext context, TableId table) {
    return new MySqlKeyOrder(
        context,
        table,
        ChunkUtils.getChunkKeyColumn(
            context.getDatabaseSchema().tableFor(table),
            context.getSourceConfig().getChunkKeyColumns()));
  }

  private MySqlKeyOrder(StatefulTaskContext context, TableId table, Column column) {
    super(new ChunkKey(column.name(), context.getSourceConfig().getDbzProperties()));
    this.server = context.getConnection();
    this.table = table;
    this.column = column;
    org.apache.kafka.connect.data.Field field =
        context.getDatabaseSchema().schemaFor(table).valueSchema().field(column.name());
    this.givesInstants = field != null && ZonedTimestamp.SCHEMA_NAME.equals(field.schema().name());
  }

  @Override
  protected Connection connection() throws SQLException {
    return server.connection();
  }

  @Override
  protected String comparison() throws SQLException {
    return key() + " >= ?";
  }

  /** An instant goes as seconds, which no zone can shift. */
  @Override
  protected Object parameter(Object value) {
    if (!givesInstants) {
      return value;
    }
    Instant instant = OffsetDateTime.parse((String) value).toInstant();
    return BigDecimal.valueOf(instant.getEpochSecond())
        .add(BigDecimal.valueOf(instant.getNano() / 1_000, 6));
  }

  private String key() throws SQLException {
    switch (column.typeName().toUpperCase(Locale.ROOT)) {
      case "DATE":
      case "DATETIME":
        return "CAST(? AS DATETIME(6))";
      case "TIMESTAMP":
        return givesInstants ? "FROM_UNIXTIME(?)" : "CAST(? AS DATETIME(6))";
      case "TIME":
        return "CAST(? AS TIME(6))";
      case "YEAR":
        return "MAKEDATE(?, 1)";
      default:
        return collated();
    }
  }

  /** Debezium's table has no collations. */
  private String collated() throws SQLException {
    try (PreparedStatement query =
        connection()
            .prepareStatement(
                "SELECT character_set_name, collation_name FROM information_schema.columns"
                    + " WHERE table_schema = ? AND table_name = ? AND column_name = ? AND collation_name IS NOT NULL")) {
      query.setString(1, table.catalog());
      query.setString(2, table.table());
      query.setString(3, column.name());
      try (ResultSet text = query.executeQuery()) {
        return text.next()
            ? "CONVERT(? USING " + text.getString(1) + ") COLLATE " + text.getString(2)
            : "?";
      }
    }
  }
}
