package io.schemacache.postgres.fix.table;

import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.relational.TableId;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.Stop;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.apache.flink.cdc.common.schema.Selectors;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.jspecify.annotations.Nullable;

/** Asks the database, before a job reads its log, whether every captured table is in it. */
public final class ServerCheck {
  private final PostgresSourceConfig config;
  private final @Nullable String exclusions;

  /** Takes a YAML source's {@code tables.exclude}, if it has one. */
  public ServerCheck(PostgresSourceConfig config, @Nullable String exclusions) {
    this.config = config;
    this.exclusions = exclusions;
  }

  /** Throws {@link Stop} if the job of a {@code PostgresIncrementalSource} must not start. */
  public static void run(Object source, @Nullable String exclusions) throws SQLException {
    ServerCheck check;
    PostgresDialect dialect;
    try {
      dialect = Fields.read(source, "dataSourceDialect", PostgresDialect.class);
      check =
          new ServerCheck(
              Fields.read(dialect, "sourceConfig", PostgresSourceConfig.class), exclusions);
    } catch (ReflectiveOperationException e) {
      return; // Each reader warns that it has no place for the fixes.
    }
    if (check.applies()) {
      try (PostgresConnection database = dialect.openJdbcConnection()) {
        check.run(database.connection());
      }
    }
  }

  /** Returns the tables of a snapshot, with each partitioned one whose rows come under its name. */
  public static List<TableId> forSnapshot(
      PostgresDialect dialect,
      PostgresSourceConfig config,
      @Nullable String exclusions,
      List<TableId> stocks) {
    ServerCheck check = new ServerCheck(config, exclusions);
    if (!check.applies() && !config.getStartupOptions().isSnapshotOnly()) {
      return stocks;
    }
    try (JdbcConnection database = dialect.openJdbcConnection(config)) {
      return check.publication().forSnapshot(database.connection(), stocks, check.applies());
    } catch (SQLException e) {
      throw new IllegalStateException("Schema Cache could not read the partitioned tables", e);
    }
  }

  /** Whether the job follows the log through a publication. */
  public boolean applies() {
    return !config.getStartupOptions().isSnapshotOnly()
        && "pgoutput".equalsIgnoreCase(config.getDbzProperties().getProperty("plugin.name"));
  }

  public void run(Connection database) throws SQLException {
    Stop.unlessNone(publication().objections(database));
  }

  public Publication publication() {
    Properties debezium = config.getDbzProperties();
    Selectors excluded =
        exclusions == null
            ? null
            : new Selectors.SelectorsBuilder().includeTables(exclusions).build();
    return new Publication(
        debezium::getProperty,
        !config.getStartupOptions().isStreamOnly(),
        config.getTableFilters().dataCollectionFilter()::isIncluded,
        table ->
            excluded != null
                && excluded.isMatch(
                    org.apache.flink.cdc.common.event.TableId.tableId(
                        table.schema(), table.table())));
  }
}
