package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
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

  public Judge(DatabaseServer server, Recording recording) {
    this.emitted = new EmittedRows(replica, server);
    this.recording = recording;
  }

  /** Waits until each job has read all that was written, or has failed. */
  public static void sync(DatabaseServer server, Map<Judge, Cluster.Job> jobs) throws Exception {
    String marks = server.schemaOf(server.database()) + ".zz_mark";

    int mark = Integer.parseInt(server.query("SELECT n FROM " + marks).get(0));
    Await.until(
        "the jobs to catch up",
        () -> {
          for (Map.Entry<Judge, Cluster.Job> each : jobs.entrySet()) {
            if (each.getKey().mark() <= mark && each.getValue().failure().isEmpty()) {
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
    List<Map<String, String>> unmatched = new ArrayList<>();
    for (Map<String, String> held : replica.rows(table)) {
      Map<String, String> cells = new HashMap<>(held);
      cells.entrySet().removeIf(cell -> cell.getValue() == null && absent.test(cell.getKey()));
      unmatched.add(cells);
    }
    List<Map<String, String>> missing = new ArrayList<>();
    for (Map<String, String> row : database.rows) {
      unmatched.stream()
          .filter(held -> differences(database, row, held).isEmpty())
          .findFirst()
          .ifPresentOrElse(unmatched::remove, () -> missing.add(row));
    }
    for (Map<String, String> row : missing) {
      wrong.add(
          table
              + ": "
              + unmatched.stream()
                  .map(held -> differences(database, row, held))
                  .min(Comparator.comparing(List::size))
                  .orElse(List.of("a row is missing")));
    }
    if (missing.isEmpty() && !unmatched.isEmpty()) {
      wrong.add(table + ": " + unmatched.size() + " rows too many");
    }
    for (Selection.Column column : database.columns) {
      if (!database.rows.isEmpty()
          && !absent.test(column.name())
          && replica.rows(table).stream().noneMatch(held -> held.containsKey(column.name()))) {
        wrong.add(table + ": no row has " + column.name());
      }
    }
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
    for (String table : Selection.tablesOf(server)) {
      compare(table, new Selection(server, table, null), List.of(absent)::contains);
    }
    assertThat(wrong).isEmpty();
  }

  private static List<String> differences(
      Selection database, Map<String, String> row, Map<String, String> held) {
    return database.columns.stream()
        .filter(column -> held.containsKey(column.name()))
        .filter(
            column -> !Selection.agrees(column, row.get(column.name()), held.get(column.name())))
        .map(
            column ->
                "%s %s is %s for %s"
                    .formatted(
                        column.name(),
                        column.type(),
                        Cell.show(held.get(column.name())),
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
    wrong.addAll(replica.madeUp);
    replica.madeUp.clear();
  }
}
