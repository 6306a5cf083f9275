package io.schemacache.trial;

import io.schemacache.internal.runtime.Stop;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The user's database server: all that the trial does there, but for the connector's own reading.
 */
abstract class Server {
  /** Options by which Debezium would write, or use what the running job uses. */
  private static final String UNSAFE =
      "scan\\.startup\\..*|debezium\\.(heartbeat\\..*|signal\\..*|offset\\..*|database\\.history(|\\.(file|kafka|instance)\\..*)|database\\.(server\\.id.*|hostname|port|dbname)|slot\\.(name|drop.*))";

  private static final String STATEMENTS = "debezium.database.initial.statements";

  final PipelineFile pipeline;

  Server(PipelineFile pipeline) {
    this.pipeline = pipeline;
  }

  /**
   * Checks, without changing anything, that the log can be read, and returns what the trial will
   * do.
   */
  abstract List<String> check() throws SQLException, CannotRun;

  /** Returns the statement after which the server lets a session write to no table. */
  abstract String readOnly();

  abstract Survey survey() throws SQLException;

  /** Returns the first reading, which fixes the range. */
  abstract Reading noteStart(int seconds, long changes) throws SQLException;

  void beforeReading() throws SQLException {}

  /** Runs once the reading's process has ended, however it did. */
  void afterReading() throws SQLException, InterruptedException {}

  /** Returns the source's options, less those that are unsafe beside the running job. */
  final Map<String, String> safeOptions() {
    Map<String, String> options = new TreeMap<>(pipeline.options);
    options
        .keySet()
        .removeIf(
            key -> key.matches(UNSAFE) || key.matches("schema-cache\\.(enabled|reread-tables)"));
    options.put(STATEMENTS, readOnly()); // The user's own might write.
    return options;
  }

  /** Throws if the source would refuse to start, with the source's own words. */
  static void requireNone(Collection<Stop> objections) throws CannotRun {
    if (!objections.isEmpty()) {
      throw new CannotRun(
          "Schema Cache would stop this job. "
              + objections.stream().map(stop -> stop.explanation).collect(Collectors.joining(" ")));
    }
  }

  /**
   * Connects as the source would, with the options that start with a prefix as the driver's, and
   * makes the session read-only.
   */
  static Connection connect(
      String url, Map<String, String> options, String prefix, Properties settings, String readOnly)
      throws CannotRun {
    settings.setProperty("user", options.get("username"));
    settings.setProperty("password", options.get("password"));
    options.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            settings.setProperty(key.substring(prefix.length()), value);
          }
        });
    try {
      Connection connection = DriverManager.getConnection(url, settings);
      try (Statement sql = connection.createStatement()) {
        sql.execute(readOnly);
      }
      return connection;
    } catch (SQLException e) {
      throw new CannotRun(
          "Connecting to "
              + url.substring("jdbc:".length())
              + " as "
              + options.get("username")
              + " failed: "
              + Failure.withText(e, options));
    }
  }

  /** Returns a query's rows, as text. */
  static List<List<String>> query(Connection connection, String query, String... parameters)
      throws SQLException {
    try (PreparedStatement sql = connection.prepareStatement(query)) {
      for (int i = 0; i < parameters.length; i++) {
        sql.setString(i + 1, parameters[i]);
      }
      List<List<String>> result = new ArrayList<>();
      try (ResultSet rows = sql.executeQuery()) {
        while (rows.next()) {
          List<String> row = new ArrayList<>();
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            row.add(rows.getString(i));
          }
          result.add(row);
        }
      }
      return result;
    }
  }
}
