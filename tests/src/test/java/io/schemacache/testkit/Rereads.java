package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Reading a table again, or for the first time, on both databases. The table {@code other} must get
 * each change once throughout.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class Rereads {
  private static final int ROWS = 30;

  protected Rig rig;
  private int writes;

  protected abstract Rig newRig() throws Exception;

  @BeforeAll
  void startServers() throws Exception {
    rig = newRig();
  }

  @Test
  void eachEntryIsServedOnceAndTheOtherTablesLoseAndRepeatNothing() throws Exception {
    Pipeline pipeline = pipeline("once");
    String savepoint = run(pipeline, null);
    rig.server.execute(
        "DELETE FROM %s WHERE id = 2; ALTER TABLE %<s DROP COLUMN gone; ALTER TABLE %<s ADD later INT; UPDATE %<s SET later = 5 WHERE id = 3"
            .formatted(table("t")));
    savepoint = run(Advice.reread(rig, pipeline, "t"), savepoint);
    assertThat(readingsOf(pipeline, "t")).isEqualTo(2);
    assertThat(changesOf(pipeline, "t"))
        .as("nothing of the log before the new snapshot")
        .hasSize(2 * ROWS - 1);

    savepoint = run(pipeline, savepoint);
    assertThat(readingsOf(pipeline, "t")).as("with the option forgotten").isEqualTo(2);

    savepoint = run(Advice.reread(rig, pipeline, "t", "t"), savepoint);
    assertThat(readingsOf(pipeline, "t")).as("with the table named once more").isEqualTo(3);

    run(pipeline.cached(false), savepoint);
    assertThat(readingsOf(pipeline, "other")).isOne();
  }

  @Test
  void aJobThatBeganWithoutASnapshotCanReadOneTable() throws Exception {
    Pipeline pipeline = pipeline("streaming").set("scan.startup.mode", "latest-offset");
    String savepoint =
        new Judge(rig.server, pipeline.recording)
            .forgivingRepeats(true)
            .savepointAfter(rig, pipeline.start(), "SELECT 1");
    Judge judge = new Judge(rig.server, pipeline.recording).forgivingRepeats(true);
    savepoint =
        judge.savepointAfter(
            rig, Advice.reread(rig, pipeline, "t").restore(savepoint), insert("other"));
    judge.assertRightIn(rig, pipeline.restore(savepoint), "other");
    assertThat(changesOf(pipeline, "t")).hasSize(ROWS);
    assertThat(changesOf(pipeline, "other")).hasSize(1);
  }

  @Test
  void aTableThatIsNewAtARestoreIsReadFirstAndSoIsOneThatComesBack() throws Exception {
    Pipeline pipeline = pipeline("grown");
    String savepoint =
        new Judge(rig.server, pipeline.recording)
            .savepointAfter(rig, pipeline.start(), create("late"));
    savepoint =
        run(
            pipeline.set(
                "tables.exclude",
                rig.server.database() + (rig.server.type().equals("mysql") ? ".t" : ".public.t")),
            savepoint,
            "t");
    assertThat(readingsOf(pipeline, "late")).isOne();

    Advice.reread(rig, pipeline, "t").unset("schema-cache.reread-tables");
    run(pipeline.unset("tables.exclude"), savepoint);
    assertThat(List.of(readingsOf(pipeline, "t"), readingsOf(pipeline, "late")))
        .containsExactly(2L, 1L);
  }

  @Test
  @Tag("not-DECLARED") // Its sink keeps what came after a checkpoint.
  @Tag("not-YAML-3.2.0") // Its registry of schemas can hang after a failure.
  void aFailureDuringOrAfterAReadingLosesNothingAndALaterOneReadsNothing() throws Exception {
    Pipeline pipeline = pipeline("failing").parallelism(2).restartable();
    String savepoint = run(pipeline, null);
    Advice.reread(rig, pipeline, "t").recording.failAfter(ROWS / 2);
    try (Cluster.Job job = pipeline.restore(savepoint)) {
      job.await("the failure", () -> pipeline.recording.failures() == 1);
      sync(pipeline, job);
      job.checkpoint();
      pipeline.recording.failAfter(0);
      job.await(
          "the next failure",
          () -> {
            rig.server.tick(insert("other"));
            return pipeline.recording.failures() == 2;
          });
      sync(pipeline, job);
      new Judge(rig.server, pipeline.recording).assertRight(rig.server);
    }
    assertThat(List.of(readingsOf(pipeline, "t"), readingsOf(pipeline, "other")))
        .containsExactly(2L, 1L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Tag("not-YAML-3.2.0") // Stock cannot add a table there.
  @Tag("not-DECLARED")
  void aSavepointInsideAReadingIsFinishedByUsAndByStock(boolean cached) throws Exception {
    Pipeline pipeline =
        pipeline("halfway_" + cached).set("scan.incremental.snapshot.chunk.size", "2");
    String savepoint = run(pipeline, null);
    try (Cluster.Job job = Advice.reread(rig, pipeline, "t").submit(savepoint);
        Connection locker = rig.server.connect()) {
      job.await("the first chunk", () -> readingsOf(pipeline, "t") == 2);
      locker.setAutoCommit(false);
      locker
          .createStatement()
          .execute(
              "LOCK TABLE " + table("t") + (rig.server.type().equals("mysql") ? " WRITE" : ""));
      String halfway = job.checkpoint();
      assertThat(changesOf(pipeline, "t").size()).isLessThan(2 * ROWS);
      savepoint = halfway;
    }
    savepoint = Soak.latestIn(Path.of(URI.create(savepoint)).getParent());
    // Stock's Postgres job fails if a checkpoint completes while it has suspended the log.
    pipeline.cached(cached);
    try (Cluster.Job job = cached ? pipeline.restore(savepoint) : pipeline.submit(savepoint)) {
      job.awaitRunning();
      job.await("the last chunk", () -> changesOf(pipeline, "t").size() >= 2 * ROWS);
      rig.server.execute(insert("other"));
      new Judge(rig.server, pipeline.recording).forgivingRepeats(!cached).assertRightIn(rig, job);
    }
  }

  @Test
  void aStaleTableStaysListedThroughARestore() throws Exception {
    Pipeline pipeline = pipeline("listed");
    Judge judge = new Judge(rig.server, pipeline.recording).forgivingRepeats(true);
    String savepoint =
        judge.savepointAfter(
            rig,
            pipeline.start(),
            "ALTER TABLE %s ADD lot %s; DELETE FROM %1$s WHERE id = 1"
                .formatted(
                    table("t"), rig.server.type().equals("mysql") ? "INT DEFAULT (id)" : "serial"));
    try (Cluster.Job job = pipeline.restore(savepoint)) {
      Judge.sync(rig.server, Map.of(judge, job));
      assertThat(job.total("numStaleTables")).isOne();
      assertThat(job.text("staleTables")).startsWith(table("t") + ": ").contains("column lot");
    }
  }

  /** The other table has had the same migration before the checkpoint, and a harmless one after. */
  @ParameterizedTest
  @ValueSource(strings = {"RENAME COLUMN n TO m", "ADD m INT NOT NULL DEFAULT 7"})
  @Tag("not-YAML-3.2.0") // Its registry of schemas can hang after a failure.
  void aTableIsStaleIfAFailureReplaysRowsFromBeforeItsMigration(String change) throws Exception {
    Pipeline pipeline = pipeline("replayed" + writes++).restartable();
    String savepoint;
    try (Cluster.Job job = pipeline.submit(null)) {
      sync(pipeline, job);
      alter("other", change);
      sync(pipeline, job);
      job.checkpoint();
      rig.server.execute("UPDATE " + table("t") + " SET n = 1");
      alter("t", change);
      alter("other", "ADD empty_at_first INT");
      sync(pipeline, job);
      assertThat(job.total("numStaleTables")).isZero();

      pipeline.recording.failAfter(0);
      rig.server.execute(insert("other"));
      job.await("the failure", () -> pipeline.recording.failures() == 1);
      job.await("a stale table", () -> job.total("numStaleTables") > 0);
      sync(pipeline, job);

      assertThat(job.text("staleTables"))
          .startsWith(table("t") + ": the job failed just after")
          .doesNotContain(table("other"));
      savepoint = job.stopWithSavepoint(rig.folder);
    }
    try (Cluster.Job job = Advice.reread(rig, pipeline, "t").restore(savepoint)) {
      sync(pipeline, job);
      assertThat(job.metric("numStaleTables")).containsExactly(0L);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "$.tt | matches no captured table",
        "$.t; $.other | reread-tables",
        "t | matches no captured table",
        "$.t( | does not fit"
      })
  void aNameThatMatchesNoCapturedTableIsRefused(String list, String message) throws Exception {
    Pipeline pipeline = pipeline("refused" + writes++);
    pipeline.set(
        "schema-cache.reread-tables",
        list.replace(
            "$", rig.server.database() + (rig.server.type().equals("mysql") ? "" : ".public")));
    assertThatThrownBy(pipeline::start)
        .hasStackTraceContaining("schema-cache.reread-tables")
        .hasStackTraceContaining(message);
  }

  private Pipeline pipeline(String database) throws Exception {
    rig.create(database, "SELECT 1");
    rig.server.execute(create("t") + "; " + create("other"));
    Pipeline pipeline = rig.pipeline(true);
    return (rig.server.type().equals("mysql") ? pipeline : pipeline.slot("job"))
        .evolving()
        .set("scan.incremental.snapshot.chunk.size", "10");
  }

  /**
   * Runs the job until it has caught up with some changes from before and after its start, and
   * returns a savepoint.
   */
  private String run(Pipeline pipeline, String savepoint, String... absent) throws Exception {
    if (savepoint != null) {
      rig.server.execute(insert("other"));
    }
    Cluster.Job job = pipeline.restore(savepoint);
    job.awaitRunning();
    Judge judge = new Judge(rig.server, pipeline.recording);
    String next = judge.savepointAfter(rig, job, insert("other"));
    judge.assertRight(rig.server, absent);
    return next;
  }

  /** Takes a new judge each time, since a failure takes events back. */
  private void sync(Pipeline pipeline, Cluster.Job job) throws Exception {
    job.awaitRunning();
    Judge.sync(rig.server, Map.of(new Judge(rig.server, pipeline.recording), job));
  }

  /** Counts how often a table's first row has been inserted. */
  private static long readingsOf(Pipeline pipeline, String table) {
    return changesOf(pipeline, table).stream()
        .filter(change -> change.before() == null && change.after().getInt(0) == 1)
        .count();
  }

  private static List<DataChangeEvent> changesOf(Pipeline pipeline, String table) {
    return pipeline.recording.changes().stream()
        .filter(change -> change.tableId().getTableName().equals(table))
        .toList();
  }

  private String create(String name) {
    return "CREATE TABLE %s (id INT PRIMARY KEY, n INT, gone INT)%s; INSERT INTO %1$s (id) VALUES %3$s"
        .formatted(
            table(name),
            rig.server.wholeRows(name),
            IntStream.rangeClosed(1, ROWS)
                .mapToObj(id -> "(" + id + ")")
                .collect(Collectors.joining(",")));
  }

  /** Postgres's source learns of a change by the table's next row. */
  private void alter(String name, String change) throws Exception {
    rig.server.execute("ALTER TABLE " + table(name) + " " + change + "; " + insert(name));
  }

  private String insert(String name) {
    return "INSERT INTO " + table(name) + " (id) VALUES (" + (1_000 + writes++) + ")";
  }

  private String table(String name) {
    return rig.server.schemaOf(rig.server.database()) + "." + name;
  }
}
