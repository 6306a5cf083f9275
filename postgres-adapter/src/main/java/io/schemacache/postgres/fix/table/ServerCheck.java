package io.schemacache.postgres.fix.table;

import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.relational.TableId;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Stop;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;

/** Asks the database, before a job reads its log, whether every captured table is in it. */
public final class ServerCheck {
  private final PostgresSourceConfig config;
  private final TablePatterns patterns;

  public ServerCheck(PostgresSourceConfig config, CacheOptions options) {
    this.config = config;
    this.patterns = new TablePatterns(options);
  }

  /** Throws {@link Stop} if the job of a {@code PostgresIncrementalSource} must not start. */
  public static void run(Object source, CacheOptions options) throws SQLException {
    ask(
        source,
        options,
        (check, database) -> {
          check.run(database);
          return Collections.emptyList();
        });
  }

  /**
   * Names the tables that will stop such a job once they change. One that only gets INSERTs never
   * does, so none is refused.
   */
  public static List<String> warnings(Object source, CacheOptions options) throws SQLException {
    return ask(
        source,
        options,
        (check, database) -> {
          WeakIdentities weak = check.publication().weakIdentities(database);
          return weak.isEmpty()
              ? Collections.emptyList()
              : Collections.singletonList("Schema Cache warns: " + weak.describe());
        });
  }

  private static List<String> ask(
      Object source,
      CacheOptions options,
      org.apache.flink.util.function.BiFunctionWithException<
              ServerCheck, Connection, List<String>, SQLException>
          question)
      throws SQLException {
    ServerCheck check;
    PostgresDialect dialect;
    try {
      dialect = Fields.read(source, "dataSourceDialect", PostgresDialect.class);
      check =
          new ServerCheck(
              Fields.read(dialect, "sourceConfig", PostgresSourceConfig.class), options);
    } catch (ReflectiveOperationException e) {
      return Collections.emptyList(); // Each reader warns that it has no place for the fixes.
    }
    if (!check.applies()) {
      return Collections.emptyList();
    }
    try (PostgresConnection database = dialect.openJdbcConnection()) {
      return question.apply(check, database.connection());
    }
  }

  /** Returns the tables of a snapshot, with each partitioned one whose rows come under its name. */
  public static List<TableId> forSnapshot(
      PostgresDialect dialect,
      PostgresSourceConfig config,
      CacheOptions options,
      List<TableId> stocks) {
    ServerCheck check = new ServerCheck(config, options);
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

    return new Publication(
        debezium::getProperty,
        !config.getStartupOptions().isStreamOnly(),
        config.getTableFilters().dataCollectionFilter()::isIncluded,
        patterns.matched,
        patterns.excluded);
  }
}
