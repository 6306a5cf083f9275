package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.DroppedInSnapshot;
import io.schemacache.testkit.DroppedNotNull;
import io.schemacache.testkit.Judge;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.TwoFacedConverter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A MySQL pipeline's declarations, through restores and under each of our switches. */
class YamlDeclarationsIT {
  private static Rig rig;

  @BeforeAll
  static void start() throws Exception {
    rig = new Rig(Shared.mysql());
  }

  @Test
  void aMovedAndAWidenedColumnKeepTheirDeclarationThroughARestore() throws Exception {
    create("kept", "a INT, b INT", "1, 10, 20");
    Pipeline pipeline = rig.pipeline(true).set("schema-change.enabled", "false");
    Judge judge = new Judge(rig.server, pipeline.recording);
    String savepoint =
        judge.savepointAfter(rig, pipeline.start(), "ALTER TABLE kept.t MODIFY a BIGINT AFTER b");

    rig.server.execute("INSERT INTO kept.t (id, a, b) VALUES (2, -11, 21)");
    judge.assertRightIn(rig, pipeline.restore(savepoint));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aColumnThatIsDroppedAfterACheckpointInTheSnapshotShiftsNoOther(boolean inTable)
      throws Exception {
    new DroppedInSnapshot(rig, inTable).assertRight();
  }

  /**
   * {@code savepoints/README.md} says how it was made. Its notes have {@code a} as an INT, before
   * {@code b}.
   */
  @Test
  @Tag("not-YAML-3.5.0")
  @Tag("not-YAML-3.6.0")
  void aSavepointOfTheLastReleaseKeepsItsDeclarations() throws Exception {
    Path stored =
        Project.ROOT.resolve("tests/src/test/resources/savepoints/0.4.0/mysql-yaml-3.2.0");
    create("released", "a INT, b INT", "1, 10, 20");
    rig.server.execute("RESET MASTER");
    Pipeline pipeline =
        rig.pipeline(true).set("schema-change.enabled", "false").set("tables", "released.t");
    String altering =
        "ALTER TABLE released.t MODIFY a BIGINT AFTER b; FLUSH BINARY LOGS; INSERT INTO released.t (id, a, b) VALUES (3, 0, 0)";
    if (System.getProperty("savepoint.from") != null) {
      try (Cluster.Job job = pipeline.set("scan.startup.mode", "earliest-offset").start()) {
        rig.server.execute("INSERT INTO released.t VALUES (2, 11, 21)");
        pipeline.awaitChanges(job, 1);
        rig.server.execute(altering);
        pipeline.awaitChanges(job, 2);
        Files.copy(
            Path.of(URI.create(job.stopWithSavepoint(rig.folder))).resolve("_metadata"),
            Files.createDirectories(stored).resolve("_metadata"),
            StandardCopyOption.REPLACE_EXISTING);
      }
      return;
    }
    rig.server.execute(altering + "; INSERT INTO released.t (id, a, b) VALUES (4, -12, 22)");

    try (Cluster.Job job =
        pipeline.set("scan.startup.mode", "earliest-offset").restore(stored.toUri().toString())) {
      pipeline.awaitChanges(job, 1);
    }

    RecordData row = pipeline.recording.changes().get(0).after();
    assertThat(List.of(row.getInt(0), row.getInt(1), row.getInt(2))).containsExactly(4, -12, 22);
  }

  /** The sink is held, so the change waits for its flush while the checkpoint begins. */
  @ParameterizedTest
  @CsvSource({
    "stock, ADD b INT DEFAULT 7 AFTER id",
    "added, ADD b INT DEFAULT 7 AFTER id",
    "renamed, RENAME COLUMN a TO b"
  })
  @Tag("not-YAML-3.2.0")
  void aChangeThatACheckpointCatchesHalfwayIsKept(String database, String change) throws Exception {
    create(database, "a INT", "1, 10");
    Pipeline pipeline = rig.pipeline(!database.equals("stock")).evolving();
    String checkpoint;
    try (Cluster.Job job = pipeline.submit(null)) {
      Judge.sync(rig.server, Map.of(new Judge(rig.server, pipeline.recording), job));
      FutureTask<String> taking = new FutureTask<>(job::checkpoint);
      synchronized (pipeline.recording) {
        rig.server.execute(
            "UPDATE %s.t SET a = 11; ALTER TABLE %<s.t %s".formatted(database, change));
        job.await(
            "the change to wait",
            () ->
                Thread.getAllStackTraces().values().stream()
                    .flatMap(Stream::of)
                    .anyMatch(frame -> frame.getMethodName().equals("requestSchemaChange")));
        new Thread(taking).start();
        job.await("the checkpoint's barrier", job::hasTriggeredACheckpoint);
      }
      checkpoint = taking.get();
    }
    rig.server.execute("INSERT INTO " + database + ".t (id, b) VALUES (2, 20)");

    Judge judge = new Judge(rig.server, pipeline.recording);
    try (Cluster.Job job = pipeline.restore(checkpoint)) {
      Judge.sync(rig.server, Map.of(judge, job));
    }

    assertThat(catchThrowable(() -> judge.assertRight(rig.server)) == null)
        .as("%s", judge.wrong)
        .isEqualTo(!database.equals("stock"));
  }

  @Test
  void aSwapAnnouncesALongerType() throws Exception {
    create("longer", "title VARCHAR(5)", "1, 'short'");
    Pipeline pipeline = rig.pipeline(true).set("tables", "longer.t,longer.zz_mark");
    Judge judge = new Judge(rig.server, pipeline.recording);

    judge.savepointAfter(
        rig,
        pipeline.start(),
        "USE longer; CREATE TABLE copy LIKE t; ALTER TABLE copy MODIFY title VARCHAR(200); RENAME TABLE t TO old, copy TO t; INSERT INTO t VALUES (2, 'longer')");

    assertThat(pipeline.recording.withoutMarks())
        .element(2)
        .asString()
        .contains("AlterColumnTypeEvent", "title=VARCHAR(200)");
  }

  @Test
  void theStopAtANullEndsWithOneOptionAndTheLastCheckpoint() throws Exception {
    new DroppedNotNull(rig).follow("ALTER TABLE optional.t MODIFY phone VARCHAR(9) NULL");
  }

  @Test
  void stocksSavepointGoesOnRightlyWithAnExcludedColumnAndDdlStillToRead() throws Exception {
    rig.create(
        "older", "CREATE TABLE older.t (id INT PRIMARY KEY, photo INT, a INT, gone INT, b INT)");
    Pipeline pipeline =
        rig.pipeline(false).evolving().set("debezium.column.exclude.list", "older.t.photo");
    Judge judge = new Judge(rig.server, pipeline.recording);
    // A row that is gone again has stock declare the table, and leaves the sink right.
    String savepoint =
        judge.savepointAfter(
            rig, pipeline.start(), "INSERT INTO older.t (id) VALUES (9); DELETE FROM older.t");
    judge.wrong.clear();

    rig.server.execute(
        "INSERT INTO older.t VALUES (1, 5, 10, 7, 20); ALTER TABLE older.t DROP gone, ADD c INT AFTER photo; INSERT INTO older.t VALUES (2, 5, 30, 11, 21)");
    judge.assertRightIn(rig, pipeline.cached(true).restore(savepoint), "photo");
  }

  @ParameterizedTest
  @CsvSource({
    "verified, schema-cache.verify-every, 1",
    "unplanned, schema-cache.binlog.enabled, false"
  })
  void aCorrectedTableStaysRightAndFastAndIsNamedOnce(String name, String option, String value)
      throws Exception {
    create(name, "s SET('x', 'y'), y YEAR", "1, 'x,y', 0");
    Pipeline pipeline = rig.pipeline(true).set(option, value);
    Judge judge = new Judge(rig.server, pipeline.recording);
    List<String> log =
        Logs.of(
            () -> {
              try (Cluster.Job job = pipeline.start()) {
                Judge.sync(rig.server, Map.of(judge, job));
                rig.server.execute(
                    "ALTER TABLE %s.t ADD n INT; UPDATE %<s.t SET s = 'y', n = 1".formatted(name));
                Judge.sync(rig.server, Map.of(judge, job));
                judge.assertRight(rig.server);
                assertThat(
                        Stream.of("handOverCount", "mismatchCount", "fastPathEnabled")
                            .map(job::total))
                    .containsExactly(0L, 0L, 1L);
              }
            });
    assertThat(log)
        .filteredOn(line -> line.contains("corrects"))
        .singleElement()
        .asString()
        .contains(name + ".t: column s ");
  }

  @Test
  void aConverterThatChangesATypeStopsTheJobAndBothTypesAreNamed() throws Exception {
    create("converted", "planted VARCHAR(9)", "1, 'x'");
    Pipeline pipeline =
        rig.pipeline(true)
            .set("debezium.converters", "two")
            .set("debezium.two.type", TwoFacedConverter.NAME);
    try (Cluster.Job job = pipeline.start()) {
      assertThat(job.awaitFailure())
          .contains("Column planted of table converted.t", "VARCHAR(9)", "INT32", "converter");
      assertThat(pipeline.recording.withoutMarks()).noneMatch(DataChangeEvent.class::isInstance);
    }
  }

  private static void create(String database, String columns, String row) throws Exception {
    rig.create(
        database,
        "CREATE TABLE %s.t (id INT PRIMARY KEY, %s); INSERT INTO %1$s.t VALUES (%s)"
            .formatted(database, columns, row));
  }
}
