package io.schemacache.postgres.fix;

import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.relational.Column;
import io.debezium.relational.TableId;
import io.schemacache.internal.log.ChunkPlans;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reflect.Slot;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.StringJoiner;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.apache.flink.util.function.RunnableWithException;
import org.postgresql.core.BaseConnection;

/**
 * Has a chunk's query give the rows and the values that the stream would. Stock's also gives the
 * rows of the tables that inherit from this one, and those that the publication leaves out. None of
 * them would ever change.
 */
final class ChunkQuery {
  private final Slot<Connection> open = new Slot<>(JdbcConnection.class, "conn");
  private final PostgresValues.Installer values;
  private final PostgresSourceConfig config;
  private final ChunkPlans plans;

  ChunkQuery(PostgresValues.Installer values, PostgresSourceConfig config, ChunkPlans plans)
      throws ReflectiveOperationException {
    this.values = values;
    this.config = config;
    this.plans = plans;
  }

  /** Runs stock's reading of a chunk on a connection that rewrites its query. */
  void around(PostgresSourceFetchTaskContext context, TableId table, RunnableWithException reading)
      throws Exception {
    JdbcConnection jdbc = context.getConnection();
    Connection real = jdbc.connection();
    String from = " FROM " + table.toQuotedString('"');
    open.set(
        jdbc,
        Forwarding.to(
            BaseConnection.class,
            real,
            (method, arguments, call) -> {
              int at =
                  method.equals("prepareStatement") ? ((String) arguments[0]).indexOf(from) : -1;
              if (at < 0) {
                return call.call();
              }
              // Stock has read the table's schema again by now.
              plans.start(context.getDatabaseSchema(), table);
              return real.prepareStatement(
                  select(real, context, table)
                      + ((String) arguments[0]).substring(at + from.length()));
            }));
    try {
      reading.run();
    } finally {
      plans.end();
      if (open.orNull(jdbc) != null) {
        open.set(jdbc, real);
      }
    }
  }

  private String select(Connection database, PostgresSourceFetchTaskContext context, TableId table)
      throws SQLException {
    try (Statement session = database.createStatement()) {
      session.execute(OutputSettings.SQL);
    }
    TableFacts facts = new TableFacts(database, config, table);
    WholeImages.requireDistinct(table, new ArrayList<>(facts.types.keySet()));
    PostgresSchema schema = context.getDatabaseSchema();
    StringJoiner columns = new StringJoiner(", ", "SELECT ", " FROM ");
    for (Column column : schema.tableFor(table).columns()) {
      String name = '"' + column.name().replace("\"", "\"\"") + '"';
      boolean asText =
          PostgresValues.takesText(column) && !values.schemas.isCustom(schema, table, column);
      columns.add(asText ? name + "::text AS " + name : name);
    }
    String rows = (facts.partitioned ? "" : "ONLY ") + table.toQuotedString('"');
    return columns
        + (facts.rowFilter == null
            ? rows
            : "(SELECT * FROM " + rows + " WHERE " + facts.rowFilter + ") published");
  }
}
