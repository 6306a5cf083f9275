package io.schemacache.mysql.fix.value;

import io.schemacache.internal.runtime.Stop;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;

/** Refuses a server that compresses its binlog. It links to JDBC alone: the trial asks it too. */
public final class CompressionSetting {
  private CompressionSetting() {}

  /** Returns why a job cannot read this server's binlog, if that is so. */
  public static List<Stop> objections(Connection server) throws SQLException {
    try (Statement sql = server.createStatement();
        ResultSet setting =
            sql.executeQuery("SHOW GLOBAL VARIABLES LIKE 'binlog_transaction_compression'")) {
      return setting.next() && setting.getString(2).equals("ON")
          ? Collections.singletonList(
              new Stop(
                  "binlog_transaction_compression is ON, and the connector cannot read a compressed transaction. Run SET PERSIST binlog_transaction_compression = OFF, and have the applications that write reconnect. Then start the job with a snapshot."))
          : Collections.emptyList();
    }
  }
}
