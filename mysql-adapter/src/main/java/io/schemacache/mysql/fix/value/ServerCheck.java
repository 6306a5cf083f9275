package io.schemacache.mysql.fix.value;

import io.debezium.jdbc.JdbcConnection;
import io.schemacache.internal.runtime.Stop;
import java.sql.SQLException;
import org.apache.flink.cdc.connectors.mysql.debezium.DebeziumUtils;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;

/** Asks the server, before a job starts, for a setting under which it would lose rows. */
public final class ServerCheck {
  private ServerCheck() {}

  /** Throws {@link Stop} if the job of a {@code MySqlSource} must not start. */
  public static void run(Object source) throws SQLException {
    MySqlSourceConfig config = ((MySqlSource<?>) source).getConfigFactory().createConfig(0);
    if (config.getStartupOptions().isSnapshotOnly()) {
      return;
    }
    try (JdbcConnection server = DebeziumUtils.openJdbcConnection(config)) {
      Stop.unlessNone(CompressionSetting.objections(server.connection()));
    }
  }
}
