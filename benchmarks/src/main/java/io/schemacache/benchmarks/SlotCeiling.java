package io.schemacache.benchmarks;

import io.schemacache.testkit.DatabaseServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.locks.LockSupport;
import org.postgresql.PGConnection;
import org.postgresql.replication.PGReplicationStream;

/** How fast a client that discards every message reads a slot: no source can be faster. */
final class SlotCeiling {
  private SlotCeiling() {}

  static double rowsPerSecond(DatabaseServer server, int rows) throws SQLException {
    server.execute("SELECT pg_copy_logical_replication_slot('origin', 'ceiling')");
    String url =
        "jdbc:postgresql://127.0.0.1:"
            + server.port()
            + "/postgres?replication=database&preferQueryMode=simple&assumeMinServerVersion=9.4";
    try (Connection connection =
        DriverManager.getConnection(url, DatabaseServer.USER, DatabaseServer.PASSWORD)) {
      PGReplicationStream stream =
          connection
              .unwrap(PGConnection.class)
              .getReplicationAPI()
              .replicationStream()
              .logical()
              .withSlotName("ceiling")
              .withSlotOption("proto_version", 1)
              .withSlotOption("publication_names", "dbz_publication")
              .start();
      long start = System.nanoTime();
      for (int read = 0; read < rows; ) {
        byte type = stream.read().get();
        // Waking a client for every message would slow the server more than this pause does.
        if ((type == 'U' || type == 'I') && ++read % 100 == 0) {
          LockSupport.parkNanos(400_000);
        }
      }
      return rows * 1e9 / (System.nanoTime() - start);
    }
  }
}
