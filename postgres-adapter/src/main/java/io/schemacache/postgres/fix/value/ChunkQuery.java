package io.schemacache.postgres.fix.value;

import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.relational.Column;
import io.debezium.relational.TableId;
import io.schemacache.internal.log.ChunkPlans;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.postgres.fix.shape.Descriptions;
import io.schemacache.postgres.fix.table.ServerCheck;
import io.schemacache.postgres.fix.table.TableFacts;
import io.schemacache.postgres.fix.table.TwinColumns;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.apache.flink.cdc.connectors.postgres.source.utils.PostgresQueryUtils;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/**
 * Has a chunk's query give the rows and the values that the stream would. Stock's also gives the
 * rows of the captured tables that inherit from this one, and those that the publication leaves
 * out. None of them would ever change.
 */
public final class ChunkQuery {
  private final Slot<Connection> open = new Slot<>(JdbcConnection.class, "conn");
  private final PostgresValues.Installer values;
  private final PostgresSourceConfig config;
  private final ServerCheck server;
  private final ChunkPlans plans;
  private final @Nullable Descriptions descriptions;

  public ChunkQuery(
      PostgresValues.Installer values,
      PostgresSourceConfig config,
      ServerCheck server,
      ChunkPlans plans,
      @Nullable Descriptions descriptions)
      throws ReflectiveOperationException {
    this.values = values;
    this.config = config;
    this.server = server;
    this.plans = plans;
    this.descriptions = descriptions;
    TableId sample = new TableId(null, "s", "t");
    String stocks =
        PostgresQueryUtils.buildSplitScanQuery(
            sample,
            org.apache.flink.table.types.logical.RowType.of(),
            true,
            true,
            Collections.emptyList());
    if (!stocks.endsWith(fromOf(sample))) {
      throw new ReflectiveOperationException("A chunk's query is now " + stocks);
    }
  }

  private static String fromOf(TableId table) {
    return " FROM " + table.toQuotedString('"');
  }

  /** Runs stock's reading of a chunk on a connection that rewrites its query. */
  public void around(
      PostgresSourceFetchTaskContext context, TableId table, RunnableWithException reading)
      throws Exception {
    JdbcConnection jdbc = context.getConnection();
    Connection real = jdbc.connection();
    String from = fromOf(table);
    Connection rewriting =
        Forwarding.to(BaseConnection.class, real)
            .on(
                "prepareStatement",
                (arguments, call) -> {
                  int at = ((String) arguments[0]).indexOf(from);
                  if (at < 0) {
                    return call.call();
                  }
                  // Stock has read the table's schema again by now.
                  plans.start(context.getDatabaseSchema(), table);
                  if (descriptions != null) {
                    descriptions.describeChunk(real, context, table);
                  }
                  return real.prepareStatement(
                      select(real, context, table)
                          + ((String) arguments[0]).substring(at + from.length()));
                })
            .build();
    open.set(jdbc, rewriting);
    try {
      reading.run();
    } finally {
      plans.end();
      // If the job was stopped meanwhile, Debezium may have connected anew. That connection must
      // stay in reach, or its lock on the table would never be released.
      if (open.orNull(jdbc) == rewriting) {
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
    TwinColumns.refuse(table, facts.types.keySet());
    PostgresSchema schema = context.getDatabaseSchema();
    StringJoiner columns = new StringJoiner(", ", "SELECT ", " FROM ");
    for (Column column : schema.tableFor(table).columns()) {
      String name = '"' + column.name().replace("\"", "\"\"") + '"';
      boolean asText =
          (PostgresValues.takesText(column) || values.textTypes(context).test(column.nativeType()))
              && !values.schemas.isCustom(schema, table, column);
      columns.add(asText ? name + "::text AS " + name : name);
    }
    List<String> conditions = new ArrayList<>();
    if (facts.rowFilter != null) {
      conditions.add(facts.rowFilter);
    }
    // A one-off copy has no log, so it gives what SELECT does.
    if (facts.hasChildren && !facts.partitioned && !config.getStartupOptions().isSnapshotOnly()) {
      for (TableId child : server.publication().leftOutOf(database, table)) {
        conditions.add(
            "tableoid <> '" + child.toQuotedString('"').replace("'", "''") + "'::regclass");
      }
    }
    String rows = table.toQuotedString('"');
    return columns
        + (conditions.isEmpty()
            ? rows
            : "(SELECT * FROM "
                + rows
                + " WHERE ("
                + String.join(") AND (", conditions)
                + ")) published");
  }
}
