package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.util.function.ThrowingRunnable;

/**
 * The soak test with migrations. Between a job's failures, two tables are altered or read again at
 * seeded moments, while they and three others are written. The two must end equal to the database,
 * and the others must get each change once. It takes the properties of {@link Soak}.
 */
public final class MigrationSoak {
  private static final int RESTORES_PER_ROUND = 10;
  private static final int ROWS = 300;
  private static final List<String> MOVING = List.of("moving_1", "moving_2");

  private final Rig rig;
  private final DatabaseServer server;
  private final boolean lenient;
  private final Random random;
  private final Path checkpoints = Files.createTempDirectory(Shared.folder(), "soak");
  private final KeyedRows rows = KeyedRows.create();
  private final Map<String, List<String>> columns = new HashMap<>();
  private final Map<String, List<String>> former = new HashMap<>();
  private final List<String> rereads = new ArrayList<>();
  private final List<String> history = new ArrayList<>();
  private final Pipeline pipeline;
  private final Oracle oracle;
  private Cluster.Job job;
  private int names;

  private MigrationSoak(Rig rig, String behavior, int seed, UnaryOperator<Pipeline> edit)
      throws Exception {
    this.rig = rig;
    this.server = rig.server;
    this.lenient = behavior.equals("lenient");
    this.random = new Random(seed * 31L + behavior.length());
    server.useNew(checkpoints.getFileName().toString());
    this.oracle =
        new Oracle(
            server,
            server.schemaOf(server.database()),
            List.of("by_number", "by_bytes", "by_text"));
    this.pipeline =
        edit.apply(rig.pipeline(true))
            .behavior(behavior)
            .flink(Soak.settingsFor(checkpoints))
            .parallelism(Soak.PARALLELISM)
            .set("scan.incremental.snapshot.chunk.size", Integer.toString(Soak.CHUNK_SIZE))
            .edit("type: recording", "type: warehouse\n  keyed: " + rows.name());
  }

  public static void run(Rig rig, String behavior, UnaryOperator<Pipeline> edit) throws Exception {
    int restores = Integer.getInteger("soak.restores", 6);
    int seed = Integer.getInteger("soak.seed", 1);
    for (int done = 0; done < restores; done += RESTORES_PER_ROUND, seed++) {
      MigrationSoak round = new MigrationSoak(rig, behavior, seed, edit);
      try {
        assertThat(round.play(Math.min(RESTORES_PER_ROUND, restores - done))).isEmpty();
      } finally {
        System.out.printf("Soak round %d under %s: %s%n", seed, behavior, round.history);
      }
    }
  }

  private List<String> play(int restores) throws Exception {
    List<KeyType> keys = KeyType.of(server);
    ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    try (Writers writers =
            new Writers(
                server,
                Map.of(
                    "by_number", KeyType.NUMBER, "by_bytes", keys.get(0), "by_text", keys.get(1)));
        Connection session = server.connect()) {
      writers.create();
      writers.fill(ROWS);
      for (String table : MOVING) {
        create(table);
      }
      job = pipeline.submit(null);
      try {
        // A job with no backfill would repeat what is written during its snapshot.
        oracle.awaitCaughtUp(job, rows);
        writers.start(random);
        Random values = new Random(random.nextLong());
        Future<?> writing =
            thread.scheduleWithFixedDelay(
                ThrowingRunnable.unchecked(() -> write(session, values)),
                0,
                20,
                TimeUnit.MILLISECONDS);
        for (int restore = 0; restore < restores; restore++) {
          step(MOVING.get(random.nextInt(MOVING.size())));
        }
        assertThat(writing).isNotDone();
        thread.shutdown();
        assertThat(thread.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        writers.stop();
        settle();
        List<String> wrong = new ArrayList<>(oracle.wrongRows(rows));
        wrong.addAll(rows.madeUp());
        for (String table : MOVING) {
          wrong.addAll(
              new Warehouse(table, pipeline.recording)
                  .differences(table, new Selection(server, table, null)));
        }
        return wrong;
      } finally {
        thread.shutdownNow();
        job.close();
      }
    }
  }

  /** Ends with one restore. */
  private void step(String table) throws Exception {
    if (random.nextInt(3) == 0) {
      settle();
      job.close();
      migrate(table);
      rereads.add(table);
      history.add("read " + table);
      Advice.reread(rig, pipeline, rereads.toArray(String[]::new));
      if (lenient) {
        Advice.empty(pipeline, table);
      }
      // Half of the readings fail on their way.
      pipeline.recording.failAfter(
          random.nextBoolean() ? random.nextInt(ROWS) : Integer.MAX_VALUE / 2);
      job = pipeline.submit(Soak.latestIn(checkpoints));
      return;
    }
    // After a failure, a pipeline casts the rows from before a migration to the schema after it,
    // and loses a default or a renamed value.
    settle();
    migrate(table);
    settle();
    int failures = rows.failures();
    rows.failAfter(random.nextInt(50));
    job.await("a failure", () -> rows.failures() > failures);
    history.add("failure");
  }

  /** Waits until a checkpoint has all that has been written so far. */
  private void settle() throws Exception {
    oracle.awaitCaughtUp(job, rows);
    pipeline.recording.failAfter(Integer.MAX_VALUE / 2);
    for (int taken = 0; taken < 2; taken++) {
      long last = job.completedCheckpoints();
      job.await("a checkpoint", () -> job.completedCheckpoints() > last);
    }
  }

  private synchronized void migrate(String table) throws SQLException {
    List<String> own = columns.get(table);
    String old = own.isEmpty() ? null : own.get(random.nextInt(own.size()));
    List<String> gone = former.computeIfAbsent(table, key -> new ArrayList<>());
    boolean returns = !gone.isEmpty() && random.nextBoolean();
    String fresh = returns ? gone.get(0) : "c" + names++;
    int kind = random.nextInt(old == null ? 2 : 6);
    String change =
        switch (kind) {
          case 0 -> "ADD " + fresh + " INT";
          case 1 -> "ADD " + fresh + " INT NOT NULL DEFAULT " + random.nextInt(99);
          case 2 -> "DROP COLUMN " + old;
          case 3 -> "RENAME COLUMN " + old + " TO " + fresh;
          case 4 -> "DROP COLUMN " + old + ", ADD " + fresh + " INT";
          default ->
              server.type().equals("mysql")
                  ? "MODIFY " + old + " BIGINT"
                  : "ALTER " + old + " TYPE bigint";
        };
    if (kind >= 2 && kind <= 4) {
      own.remove(old);
      gone.add(old);
    }
    if (kind != 2 && kind != 5) {
      own.add(fresh);
      gone.remove(fresh);
    }
    history.add(table + " " + change);
    server.execute("ALTER TABLE " + named(table) + " " + change);
    // A lenient sink gets a renamed column as a new one, and keeps a dropped one. Only later
    // changes fill them.
    server.execute(
        "UPDATE "
            + named(table)
            + " SET v = v + 1"
            + (lenient && (kind == 3 || returns) ? "" : " WHERE id = 0"));
  }

  private synchronized void write(Connection session, Random values) throws SQLException {
    String table = MOVING.get(values.nextInt(MOVING.size()));
    int id = 1 + values.nextInt(ROWS);
    try (Statement sql = session.createStatement()) {
      if (values.nextInt(5) == 0) {
        sql.execute("DELETE FROM " + named(table) + " WHERE id = " + id);
      } else if (sql.executeUpdate(
              "UPDATE "
                  + named(table)
                  + " SET v = v + 1"
                  + columns.get(table).stream()
                      .map(column -> ", " + column + " = " + values.nextInt(1_000))
                      .collect(Collectors.joining())
                  + " WHERE id = "
                  + id)
          == 0) {
        sql.execute("INSERT INTO " + named(table) + " (id, v) VALUES (" + id + ", 0)");
      }
    }
  }

  private void create(String table) throws SQLException {
    columns.put(table, new ArrayList<>(List.of("a", "b")));
    server.execute(
        "CREATE TABLE "
            + named(table)
            + " (id INT PRIMARY KEY, v INT, a INT, b INT)"
            + server.wholeRows(table)
            + "; INSERT INTO "
            + named(table)
            + " VALUES "
            + IntStream.rangeClosed(0, ROWS)
                .mapToObj(id -> "(%d, 0, %<d, 7)".formatted(id))
                .collect(Collectors.joining(", ")));
  }

  private String named(String table) {
    return oracle.schema() + "." + table;
  }
}
