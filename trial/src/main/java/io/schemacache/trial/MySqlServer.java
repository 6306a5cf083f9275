package io.schemacache.trial;

import static java.util.Objects.requireNonNull;

import io.schemacache.mysql.fix.value.CompressionSetting;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A MySQL server, of which the trial is one more replica. */
final class MySqlServer extends Server {
  private static final String READ_ONLY = "SET SESSION TRANSACTION READ ONLY";

  /**
   * People choose small ids, and so does the connector. A second reader with an id ends the first.
   */
  private final int serverId = (1 << 30) + new SecureRandom().nextInt(1 << 29);

  private final Connection connection;
  private @Nullable BinlogPosition from;
  private @Nullable BinlogPosition to;

  MySqlServer(PipelineFile pipeline, @Nullable BinlogPosition from, @Nullable BinlogPosition to)
      throws CannotRun {
    super(pipeline);
    this.from = from;
    this.to = to;
    if (MySqlServer.class.getResource("/com/mysql/cj/jdbc/Driver.class") == null) {
      throw new CannotRun("No lib folder has MySQL's JDBC driver. Name its jar with --jar.");
    }
    Properties settings = new Properties();
    settings.setProperty("connectTimeout", "30000");
    settings.setProperty("socketTimeout", "120000");
    this.connection =
        connect(
            "jdbc:mysql://"
                + pipeline.options.get("hostname")
                + ":"
                + pipeline.options.getOrDefault("port", "3306"),
            pipeline.options,
            "jdbc.properties.",
            settings,
            READ_ONLY);
  }

  @Override
  String readOnly() {
    return READ_ONLY;
  }

  @Override
  List<String> check() throws SQLException, CannotRun {
    DatabaseMetaData about = connection.getMetaData();
    boolean renamed =
        100 * about.getDatabaseMajorVersion() + about.getDatabaseMinorVersion() >= 802
            && !about.getDatabaseProductVersion().contains("MariaDB");
    List<List<String>> status =
        query(connection, renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS");
    if (status.isEmpty()) {
      throw new CannotRun("The server keeps no binlog: log_bin is off.");
    }
    BinlogPosition end =
        new BinlogPosition(status.get(0).get(0), Long.parseLong(status.get(0).get(1)));
    query(connection, "SHOW BINLOG EVENTS LIMIT 1"); // It takes the privilege that a replica needs.
    requireNone(CompressionSetting.objections(connection));
    if (from == null) {
      from = end;
    } else {
      to = to == null || to.isAtOrAfter(end) ? end : to;
      try {
        query(connection, "SHOW BINLOG EVENTS IN ? FROM " + from.position + " LIMIT 1", from.file);
      } catch (SQLException e) {
        throw new CannotRun("No event starts at --from " + from + ": " + e.getMessage());
      }
    }
    return Arrays.asList(
        "read the captured tables' definitions;",
        "read the binlog three times, from "
            + from
            + (to == null ? ", its present end" : " to " + to)
            + ", as a replica with server id "
            + serverId
            + ".");
  }

  @Override
  Survey survey() throws SQLException {

    return new Survey(
        connection,
        pipeline,
        "SELECT table_schema, table_name, column_name, column_type, %s FROM information_schema.columns c"
            + " WHERE (table_schema, table_name) NOT IN (SELECT table_schema, table_name FROM information_schema.views) ORDER BY 1, 2, ordinal_position",
        MySqlHazards.of(pipeline));
  }

  @Override
  Reading noteStart(int seconds, long changes) {
    Map<String, String> options = safeOptions();
    options.put("server-id", Integer.toString(serverId));
    options.put("scan.startup.mode", "specific-offset");
    options.put("scan.startup.specific-offset.file", requireNonNull(from).file);
    options.put("scan.startup.specific-offset.pos", Long.toString(from.position));
    if (to != null) {
      // On a quiet server, only a heartbeat shows that the range has been read.
      options.put("heartbeat.interval", "500ms");
      options.put("debezium.connect.keep.alive", "false");
      options.put("debezium.connect.keep.alive.interval.ms", "1000");
    }
    return Reading.first(pipeline.type, options, seconds, changes, to);
  }
}
