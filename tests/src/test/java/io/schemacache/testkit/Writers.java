package io.schemacache.testkit;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Three sessions whose transactions overlap, on tables {@code (id, v, k)} with the key {@code k}.
 * Each has its own rows, so none waits for another.
 */
final class Writers implements AutoCloseable {
  private static final int SESSIONS = 3;

  /** Ends the writing of a test that is slow, before the keys run out. */
  private static final int MOST_ROWS = 9_000;

  /**
   * Added to a row's id when it is moved to another key, so that the id still stands for the key.
   */
  private static final int MOVED = 45_000;

  private final DatabaseServer server;
  private final String schema;
  private final Map<String, KeyType> tables;
  private final ExecutorService threads = Executors.newFixedThreadPool(SESSIONS);
  private final List<Future<?>> sessions = new ArrayList<>();
  private volatile boolean stopped;
  private volatile boolean usesXa;
  private int rows;

  Writers(DatabaseServer server, Map<String, KeyType> tables) {
    this.server = server;
    this.schema = server.schemaOf(server.database());
    this.tables = new TreeMap<>(tables);
  }

  void create() throws SQLException {
    for (String table : tables.keySet()) {
      server.execute(
          "CREATE TABLE %s.%s (id INT NOT NULL UNIQUE, v INT, k %s PRIMARY KEY)%s"
              .formatted(schema, table, tables.get(table), server.wholeRows(table)));
    }
  }

  /** Gives each table the rows from 0 to a number. */
  void fill(int last) throws SQLException {
    rows = last;
    for (String table : tables.keySet()) {
      server.execute(insert(table, IntStream.rangeClosed(0, last)));
    }
  }

  void start(Random seeds) {
    for (int session = 1; session <= SESSIONS; session++) {
      sessions.add(threads.submit(new Session(session, new Random(seeds.nextLong()))));
    }
  }

  /** Has half of MySQL's transactions go through XA PREPARE from now on. */
  void useXa() {
    usesXa = server.type().equals("mysql");
  }

  /** Ends the writing, and throws what a session has thrown. */
  void stop() throws ExecutionException, InterruptedException {
    stopped = true;
    for (Future<?> session : sessions) {
      session.get();
    }
  }

  @Override
  public void close() throws ExecutionException {
    try {
      stop();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      threads.shutdown();
    }
  }

  private String insert(String table, IntStream ids) {
    return ids.mapToObj(id -> "(%d, 0, %s)".formatted(id, tables.get(table).literal().apply(id)))
        .collect(
            Collectors.joining(
                ", ", "INSERT INTO " + schema + "." + table + " (id, v, k) VALUES ", ""));
  }

  /** Writes the rows whose ids leave one remainder. */
  private final class Session implements Callable<Void> {
    private final int firstId;
    private final Random random;
    private int owned = rows / SESSIONS;

    Session(int firstId, Random random) {
      this.firstId = firstId;
      this.random = random;
    }

    @Override
    public Void call() throws SQLException, IOException, InterruptedException {
      try (Connection connection = server.connect();
          Statement sql = connection.createStatement()) {
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        while (!stopped) {
          String xa = usesXa && random.nextBoolean() ? "'session" + firstId + "'" : null;
          sql.execute(xa == null ? "BEGIN" : "XA START " + xa);
          for (int left = 1 + random.nextInt(3); left > 0; left--) {
            write(sql, List.copyOf(tables.keySet()).get(random.nextInt(tables.size())));
            Thread.sleep(random.nextInt(15));
          }
          if (xa == null) {
            sql.execute(random.nextInt(10) == 0 ? "ROLLBACK" : "COMMIT");
          } else {
            sql.execute("XA END " + xa);
            sql.execute("XA PREPARE " + xa);
            Thread.sleep(random.nextInt(40));
            sql.execute((random.nextBoolean() ? "XA ROLLBACK " : "XA COMMIT ") + xa);
          }
        }
      }
      return null;
    }

    private void write(Statement sql, String table) throws SQLException, IOException {
      String name = schema + "." + table;
      int count = 1 + random.nextInt(4);
      int kind = random.nextInt(owned < MOST_ROWS ? 0 : 4, 11);
      if (kind < 4) {
        owned += count;
        IntStream ids = IntStream.range(owned - count, owned).map(this::id);
        if (kind == 0 && server.type().equals("postgres")) {
          copy(sql, table, ids);
        } else {
          sql.execute(insert(table, ids));
        }
      } else if (kind == 4) {
        int id = id(random.nextInt(owned));
        sql.execute(
            "UPDATE %s SET k = %s, id = id + %d WHERE id = %d"
                .formatted(name, tables.get(table).literal().apply(MOVED + id), MOVED, id));
      } else {
        // One at a time, since MySQL would scan a small table for several, and lock what it passes.
        for (int nth : random.ints(count, 0, owned).toArray()) {
          sql.execute(
              (kind < 7 ? "DELETE FROM " + name : "UPDATE " + name + " SET v = v + 1")
                  + " WHERE id = "
                  + id(nth));
        }
      }
    }

    /** The rows of a COPY share one position in the log. */
    private void copy(Statement sql, String table, IntStream ids) throws SQLException, IOException {
      KeyType key = tables.get(table);
      String rows =
          ids.mapToObj(
                  id ->
                      "SELECT %d, 0, CAST(%s AS %s)"
                          .formatted(
                              id,
                              key.literal().apply(id),
                              key.sql().replaceFirst(" COLLATE.*", "")))
              .collect(Collectors.joining(" UNION ALL "));
      org.postgresql.copy.CopyManager copies =
          sql.getConnection().unwrap(org.postgresql.PGConnection.class).getCopyAPI();
      StringWriter text = new StringWriter();
      copies.copyOut("COPY (" + rows + ") TO STDOUT", text);
      copies.copyIn("COPY " + table + " (id, v, k) FROM STDIN", new StringReader(text.toString()));
    }

    private int id(int nth) {
      return firstId + SESSIONS * nth;
    }
  }
}
