package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.flink.cdc.common.event.Event;

/** Follows one job's output into a {@link Replica}, and compares that with the database. */
public final class Judge {
  /** What has become of a job. */
  public enum Finding {
    RIGHT,
    /** By us, or by any failure. Until then, its rows were right. */
    STOPS,
    WRONG
  }

  public final List<String> wrong = new ArrayList<>();
  private final Replica replica = new Replica();
  private final Consumer<Event> reader = new DeclaredRows(replica);
  private final EmittedRows emitted;
  private final Recording recording;
  private int read;

  private boolean forgivesRepeats;

  public Judge(DatabaseServer server, Recording recording) {
    this.emitted = new EmittedRows(replica, server);
    this.recording = recording;
  }

  /**
   * For a job with no backfill, which repeats the changes made in its snapshot by stock's design.
   */
  public Judge forgivingRepeats(boolean value) {
    forgivesRepeats = value;
    return this;
  }

  /** Waits until each job has read all that was written, or has ended. */
  public static void sync(DatabaseServer server, Map<Judge, Cluster.Job> jobs) throws Exception {
    sync(server, jobs, Await.LIMIT);
  }

  static void sync(DatabaseServer server, Map<Judge, Cluster.Job> jobs, Duration limit)
      throws Exception {
    String marks = server.schemaOf(server.database()) + ".zz_mark";

    int mark = Integer.parseInt(server.query("SELECT n FROM " + marks).get(0));
    Await.until(
        "the jobs to catch up",
        limit,
        () -> {
          for (Map.Entry<Judge, Cluster.Job> each : jobs.entrySet()) {
            if (each.getKey().mark() <= mark && !each.getValue().hasEnded()) {
              server.tick("UPDATE " + marks + " SET n = n + 1");
              return false;
            }
          }
          return true;
        });
  }

  /**
   * Notes how a table differs from the sink's.
   *
   * @param absent the columns that the sink need not have, or may have as NULL
   */
  void compare(String table, Selection database, Predicate<String> absent) {
    catchUp();
    // Rows are matched among those with the same id, if they have one.
    Function<Map<String, String>, String> idOf = row -> String.valueOf(row.get("id"));
    Map<String, List<Map<String, String>>> unmatched = new HashMap<>();
    for (Map<String, String> held : replica.rows(table)) {
      Map<String, String> cells = new HashMap<>(held);
      database.columns.stream()
          .map(Selection.Column::name)
          .filter(absent)
          .forEach(name -> cells.putIfAbsent(name, Replica.UNKNOWN));
      unmatched.computeIfAbsent(idOf.apply(held), id -> new ArrayList<>()).add(cells);
    }
    for (Map<String, String> row : database.rows) {
      List<Map<String, String>> candidates = unmatched.getOrDefault(idOf.apply(row), List.of());
      Optional<Map<String, String>> nearest =
          candidates.stream()
              .min(Comparator.comparing(held -> differences(database, row, held).size()));
      nearest.ifPresent(candidates::remove);
      List<String> differences =
          nearest.map(held -> differences(database, row, held)).orElse(List.of("a row is missing"));
      if (!differences.isEmpty()) {
        wrong.add("%s, id %s: %s".formatted(table, idOf.apply(row), differences));
      }
    }
    unmatched.forEach(
        (id, rows) ->
            rows.forEach(row -> wrong.add("%s, id %s: a row too many".formatted(table, id))));
  }

  /** Lets a job catch up before and after some statements, and stops it with a savepoint. */
  public String savepointAfter(Rig rig, Cluster.Job job, String sql) throws Exception {
    try (job) {
      sync(rig.server, Map.of(this, job));
      rig.server.execute(sql);
      sync(rig.server, Map.of(this, job));
      return job.stopWithSavepoint(rig.folder);
    }
  }

  /** Lets a job catch up, ends it, and fails unless it has left every table right. */
  public void assertRightIn(Rig rig, Cluster.Job job, String... absent) throws Exception {
    try (job) {
      sync(rig.server, Map.of(this, job));
      assertThat(job.failure()).isEmpty();
      assertRight(rig.server, absent);
    }
  }

  /** Compares every table, and fails unless all are right. */
  public void assertRight(DatabaseServer server, String... absent) throws SQLException {
    compareAll(server, absent);
    assertThat(wrong).isEmpty();
  }

  void compareAll(DatabaseServer server, String... absent) throws SQLException {
    for (String table : Selection.tablesOf(server)) {
      if (!List.of(absent).contains(table)) {
        compare(
            table,
            new Selection(server, table, null),
            column ->
                List.of(absent).contains(column) || List.of(absent).contains(table + "." + column));
      }
    }
  }

  private static List<String> differences(
      Selection database, Map<String, String> row, Map<String, String> held) {
    return database.columns.stream()
        .filter(column -> !Replica.UNKNOWN.equals(held.get(column.name())))
        .filter(
            column ->
                !held.containsKey(column.name())
                    || !Selection.agrees(column, row.get(column.name()), held.get(column.name())))
        .map(
            column ->
                "%s %s is %s for %s"
                    .formatted(
                        column.name(),
                        column.type(),
                        held.containsKey(column.name())
                            ? Cell.show(held.get(column.name()))
                            : "missing",
                        Cell.show(row.get(column.name()))))
        .toList();
  }

  private int mark() {
    catchUp();
    return replica.mark;
  }

  void catchUp() {
    List<Event> events = recording.events();
    for (; read < events.size(); read++) {
      try {
        if (events.get(read) instanceof Api.Emitted value) {
          emitted.accept(value);
        } else {
          reader.accept(events.get(read));
        }
      } catch (IOException
          | SQLException
          | RuntimeException
          | AssertionError
          | OutOfMemoryError unreadable) {
        // A row that does not match its declaration can give a string any length.
        wrong.add("unreadable: " + unreadable);
      }
    }
    wrong.addAll(forgivesRepeats ? List.of() : replica.madeUp);
    replica.madeUp.clear();
  }
}
