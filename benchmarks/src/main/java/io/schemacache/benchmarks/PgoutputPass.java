package io.schemacache.benchmarks;

import io.schemacache.postgres.pgoutput.PgoutputReplay;
import io.schemacache.postgres.pgoutput.PgoutputReplay.Message;
import io.schemacache.testkit.PostgresServer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Postgres's reader thread, from a real server's messages to the records in Debezium's queue. */
final class PgoutputPass {
  private PgoutputPass() {}

  /** The server is gone before any timing: only a relation's message needs it. */
  static Callable<List<?>> of(Stage.Log log, boolean cached) throws Exception {
    SqlTable hot = SqlTable.mixed("hot");
    try (PostgresServer server = new PostgresServer()) {
      server.useNew("bench");
      server.execute("SELECT setseed(0); " + hot.createInPostgresWith(100));
      server.execute("SELECT pg_create_logical_replication_slot('slot', 'pgoutput')");
      for (int i = 0; i < (log == Stage.Log.TRANSACTIONS ? Stage.ROWS : Stage.ROWS / 100); i++) {
        server.execute(
            switch (log) {
              case TRANSACTIONS -> hot.touch() + " WHERE id = " + (i % 100 + 1);
              case REWRITES -> hot.rewriteInPostgres(i + 1);
              case INSERTS -> hot.copy(hot, 100 * (i + 1L)) + " WHERE id <= 100";
              default -> hot.touch();
            });
      }
      List<Message> messages = PgoutputReplay.take(server, "slot", "SET TimeZone = 'UTC'");
      PgoutputReplay replay = new PgoutputReplay(Map.of(), PgoutputReplay.catalogOf(server));
      if (cached) {
        replay.plan(0, true);
      }
      replay.play(messages);
      if (cached && replay.metric("decodedRowCount") != Stage.ROWS) {
        throw new IllegalStateException("The plans did not serve every row of " + log);
      }
      List<Message> changes =
          messages.stream().filter(message -> message.bytes()[0] != 'R').toList();
      return () -> replay.play(changes);
    }
  }
}
