package io.schemacache.testkit;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Three sessions whose transactions overlap, on tables with an integer, a binary and a text key.
 * Each has its own rows, so none waits for another. Most rows change once at most, so that a later
 * change seldom hides a lost one.
 */
final class Writers implements AutoCloseable {
  static final List<String> TABLES = List.of("by_number", "by_bytes", "by_text");
  private static final int SESSIONS = 3;

  private final DatabaseServer server;
  private final boolean mysql;
  private final String schema;
  private final ExecutorService threads = Executors.newFixedThreadPool(SESSIONS);
  private final List<Future<?>> sessions = new ArrayList<>();
  private volatile boolean stopped;

  /** Makes and fills the tables, and starts to write. */
  Writers(DatabaseServer server, String schema, int rows, Random seeds) throws SQLException {
    this.server = server;
    this.mysql = server instanceof MySqlServer;
    this.schema = schema;
    for (String table : TABLES) {
      String type =
          List.of("INT", mysql ? "BINARY(16)" : "uuid", mysql ? "VARCHAR(12)" : "text")
              .get(TABLES.indexOf(table));
      server.execute(
          "CREATE TABLE %s.%s (id INT NOT NULL UNIQUE, v INT, k %s PRIMARY KEY)%s; %s"
              .formatted(
                  schema,
                  table,
                  type,
                  server.wholeRows(table),
                  insert(table, IntStream.rangeClosed(0, rows))));
    }
    for (int session = 1; session <= SESSIONS; session++) {
      Session writer = new Session(session, rows, new Random(seeds.nextLong()));
      sessions.add(threads.submit(writer));
    }
  }

  /** Ends the writing, and throws what a session has thrown. */
  void stop() throws ExecutionException, InterruptedException {
    stopped = true;
    for (Future<?> session : sessions) {
      session.get();
    }
  }

  @Override
  public void close() {
    stopped = true;
    threads.shutdown();
  }

  private String insert(String table, IntStream ids) {
    IntFunction<String> key =
        List.<IntFunction<String>>of(
                Integer::toString,
                (mysql ? "UNHEX(MD5(%d))" : "md5('%d')::uuid")::formatted,
                LostRows::textKey)
            .get(TABLES.indexOf(table));
    return ids.mapToObj(id -> "(%d, 0, %s)".formatted(id, key.apply(id)))
        .collect(Collectors.joining(", ", "INSERT INTO " + schema + "." + table + " VALUES ", ""));
  }

  /** Writes the rows whose ids leave one remainder. */
  private final class Session implements Callable<Void> {
    private final int firstId;
    private final Random random;
    private int owned;

    Session(int firstId, int rows, Random random) {
      this.firstId = firstId;
      this.owned = rows / SESSIONS;
      this.random = random;
    }

    @Override
    public Void call() throws SQLException, InterruptedException {
      try (Connection connection = server.connect();
          Statement sql = connection.createStatement()) {
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        connection.setAutoCommit(false);
        while (!stopped) {
          for (int left = 1 + random.nextInt(3); left > 0; left--) {
            sql.execute(statement(TABLES.get(random.nextInt(TABLES.size()))));
            Thread.sleep(random.nextInt(15));
          }
          if (random.nextInt(10) == 0) {
            connection.rollback();
          } else {
            connection.commit();
          }
        }
      }
      return null;
    }

    private String statement(String table) {
      int count = 1 + random.nextInt(4);
      int kind = random.nextInt(5);
      if (kind < 2) {
        owned += count;
        return insert(table, IntStream.range(owned - count, owned).map(this::id));
      }
      String where =
          random
              .ints(count, 0, owned)
              .mapToObj(n -> Integer.toString(id(n)))
              .collect(Collectors.joining(", ", " WHERE id IN (", ")"));
      String name = schema + "." + table;
      return (kind == 2 ? "DELETE FROM " + name : "UPDATE " + name + " SET v = v + 1") + where;
    }

    private int id(int nth) {
      return firstId + SESSIONS * nth;
    }
  }
}
