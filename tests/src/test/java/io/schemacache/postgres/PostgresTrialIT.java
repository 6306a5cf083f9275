package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Await;
import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.MatrixRow;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Programs;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.SideBySide;
import io.schemacache.testkit.StandInPostgresFactory;
import io.schemacache.testkit.TrialProcess;
import io.schemacache.testkit.TwoFacedConverter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.flink.cdc.common.factories.Factory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The trial command, on a real Postgres. */
class PostgresTrialIT extends OnPostgres {
  private static final String TABLE =
      "CREATE TABLE t (id int PRIMARY KEY, planted int, label text DEFAULT 'secret'); ALTER TABLE t REPLICA IDENTITY FULL";
  private static final String SLOTS =
      "SELECT slot_name FROM pg_replication_slots WHERE slot_name LIKE 'schema%' ORDER BY 1";

  @Test
  void besideARunningJobItWritesNothingAndLeavesNothing() throws Exception {
    rig.create(
        "beside",
        TABLE
            + "; CREATE TABLE beats (n int PRIMARY KEY); CREATE TABLE bare (id int PRIMARY KEY, amount numeric); CREATE TABLE quiet (LIKE bare INCLUDING ALL)"
            + "; CREATE PUBLICATION own FOR TABLE t, bare, quiet, beats, zz_mark");
    String publications =
        "SELECT xmin::text FROM pg_publication UNION ALL SELECT oid::text FROM pg_publication_rel ORDER BY 1";
    List<String> before = postgres.query(publications);
    // The two jobs leave out the tables that we correct, so that their events can be compared.
    String tables = "beside.public.t,beside.public.beats,beside.public.zz_mark";
    try (SideBySide jobs = rig.sideBySide(pipeline -> pipeline.set("tables", tables))) {
      jobs.sync();
      String walsenders =
          "SELECT active_pid FROM pg_replication_slots WHERE slot_name IN ('stock', 'cached') ORDER BY 1";
      List<String> pids = postgres.query(walsenders);
      Pipeline pipeline =
          rig.pipeline(true)
              .set("debezium.slot.name", "cached")
              .set("debezium.publication.name", "own")
              .set("debezium.publication.autocreate.mode", "filtered")
              .set("debezium.heartbeat.interval.ms", "1")
              .set("debezium.heartbeat.action.query", "INSERT INTO beats VALUES (1)")
              .set("debezium.database.initial.statements", "INSERT INTO beats VALUES (2)");
      try (TrialProcess trial = trial(pipeline, "--changes", "403").collecting()) {
        postgres.execute("INSERT INTO bare VALUES (1, 1), (2, 2), (3, 3)");
        postgres.execute(
            "INSERT INTO t SELECT g, g FROM generate_series(1, 200) g; UPDATE t SET planted = 0");
        assertThat(trial.report(0))
            .containsPattern("public.t +400 +identical +all\n")
            // Only the official connector declares its tables, and so has its numeric corrected.
            .containsPattern(
                Rig.ROUTE == Rig.Route.YAML
                    ? "public.bare +3 +corrected +all\n  Corrected columns: .amount."
                    : "public.bare +3 +identical +0\n  3 at stock's speed: UNSUPPORTED_COLUMN \\(column amount\\). If it is a numeric")
            .containsPattern("corrects them. .public.bare.amount, public.quiet.amount.");
        assertThat(trial.err())
            .containsSubsequence("the trial will:", "temporary slot", "Collecting");
      }
      assertThat(postgres.query(SLOTS)).isEmpty();
      assertThat(postgres.query("SELECT n FROM beats")).isEmpty();
      assertThat(postgres.query(publications)).isEqualTo(before);
      assertThat(postgres.query(walsenders)).isEqualTo(pids);
      assertThat(jobs.assertSame()).isEmpty();
    }
  }

  @Test
  void aPlantedDifferenceIsFound() throws Exception {
    rig.create("planted", TABLE);
    try (TrialProcess trial =
        trial(
                rig.pipeline(false)
                    .slot("job")
                    .set("debezium.converters", "two")
                    .set("debezium.two.type", TwoFacedConverter.NAME),
                "--changes",
                "9",
                "--json")
            .collecting()) {
      postgres.execute("INSERT INTO t SELECT g, g FROM generate_series(1, 9) g");
      assertThat(trial.report(1))
          .containsIgnoringWhitespaces(
              "\"verdict\": \"different\"",
              "\"table\": \"public.t\", \"changes\": 9, \"identical\": false");
    }
  }

  @Test
  void aNameThatStockLosesIsCorrectedAndAPartitionedTableIsNamed() throws Exception {
    rig.create(
        "notable",
        TABLE
            + "; CREATE SCHEMA läden; CREATE TABLE läden.u (id int PRIMARY KEY DEFERRABLE)"
            + "; CREATE TABLE sales (id int PRIMARY KEY) PARTITION BY RANGE (id)");
    try (TrialProcess trial =
        trial(
                rig.pipeline(false).slot("job").set("tables", "notable.\\.*.\\.*"),
                "--changes",
                "2",
                "--json")
            .collecting()) {
      postgres.execute("INSERT INTO läden.u VALUES (1); INSERT INTO t VALUES (1, 1), (2, 2)");
      assertThat(trial.report(0).replaceAll("\\s+", " "))
          .contains("\"summary\" : \"Corrected: ")
          .containsPattern("corrected-name[^}]*l.u00E4den.u")
          .containsPattern("deferrable-key[^}]*l.u00E4den.u")
          .containsPattern("\"partitions[^}]*public.sales");
    }
  }

  @Test
  void aFailureOfStockIsReportedWithNoValueAndLeavesNoSlot() throws Exception {
    rig.create("failing", TABLE + "; ALTER TABLE t REPLICA IDENTITY DEFAULT");
    try (TrialProcess trial = trial(rig.pipeline(false).slot("job")).collecting()) {
      postgres.execute("INSERT INTO t VALUES (1, 1); UPDATE t SET planted = 2");
      assertThat(trial.report(2))
          .contains(
              "The stock source failed", "ALTER TABLE \"public\".\"t\" REPLICA IDENTITY FULL");
    }
    awaitNoSlot();
  }

  @ParameterizedTest
  @ValueSource(strings = {"term", "kill"})
  void aSignalLeavesNoSlot(String signal) throws Exception {
    // A JVM takes TERM as it does Ctrl-C, which a job in the background ignores.
    rig.create("signal_" + signal, TABLE);
    try (TrialProcess trial =
        trial(rig.pipeline(false).slot("job"), "--seconds", "600").collecting()) {
      assertThat(postgres.query(SLOTS)).hasSize(2);
      Programs.run(List.of("sh", "-c", "kill -s " + signal + " " + trial.process.pid()));
      awaitNoSlot();
    }
  }

  @Test
  void theNextRunDropsWhatAKillOfBothProcessesLeftAndSparesARunningTrial() throws Exception {
    rig.create("killed", TABLE);
    try (TrialProcess running =
        trial(rig.pipeline(false).slot("job"), "--changes", "1").collecting()) {
      List<String> its = postgres.query(SLOTS);
      try (TrialProcess killed = trial(rig.pipeline(false).slot("job")).collecting()) {
        // Stopped first, so that neither can clean up after the other.
        String pids =
            killed.process.pid() + " " + killed.process.children().findFirst().orElseThrow().pid();
        Programs.run(List.of("sh", "-c", "kill -s stop " + pids + "; kill -s kill " + pids));
      }
      Await.until(
          "one slot to be left behind",
          () -> postgres.query(SLOTS.replace("WHERE", "WHERE NOT active AND")).size() == 1);
      try (TrialProcess next = trial(rig.pipeline(false).slot("job"), "--seconds", "1")) {
        next.report(2);
        assertThat(next.err()).containsOnlyOnce("which a killed trial left behind");
      }
      Await.until("the running trial's slots alone", () -> postgres.query(SLOTS).equals(its));
      postgres.execute("INSERT INTO t VALUES (1, 1)");
      assertThat(running.report(0)).contains("Identical");
    }
  }

  @Test
  void whatTheServerLacksGetsOneLine() throws Exception {
    rig.create("lacking", TABLE + "; CREATE ROLE plain LOGIN");
    String refusal =
        trial(rig.pipeline(false).slot("job").set("debezium.publication.name", "absent")).refusal();
    assertThat(refusal).contains("no publication absent");
    // The advice leaves the application's DELETE on a table with no key working.
    postgres.execute(
        "DROP PUBLICATION dbz_publication; "
            + refusal.replaceFirst("(?s).*(CREATE PUBLICATION [^;]*).*", "$1"));
    assertThat(postgres.query("SELECT tablename FROM pg_publication_tables ORDER BY 1"))
        .containsExactly("t", "zz_mark");
    postgres.execute(
        "CREATE TABLE keyless (id int); DELETE FROM keyless; DROP TABLE keyless; DROP PUBLICATION absent; CREATE PUBLICATION dbz_publication FOR ALL TABLES");
    postgres.execute("CREATE PUBLICATION few FOR TABLE zz_mark");
    assertThat(
            trial(rig.pipeline(false).slot("job").set("debezium.publication.name", "few"))
                .refusal())
        .contains("ALTER PUBLICATION few ADD TABLE \"public\".\"t\"");
    postgres.execute("DROP PUBLICATION few");
    assertThat(trial(rig.pipeline(false).slot("job").set("username", "plain")).refusal())
        .containsIgnoringCase("replication");
    assertThat(trial(rig.pipeline(false).slot("job").set("tables", "absent.public.t")).refusal())
        .contains("database \"absent\" does not exist");
    assertThat(trial(rig.pipeline(false).slot("job"), "--from", "binlog.000001:4").refusal())
        .contains("--from is for MySQL");
    assertThat(postgres.query("SELECT pubname FROM pg_publication"))
        .containsExactly("dbz_publication");
    assertThat(postgres.query(SLOTS)).isEmpty();
  }

  private void awaitNoSlot() throws Exception {
    Await.until("the trial's slots to go", () -> postgres.query(SLOTS).isEmpty());
  }

  private TrialProcess trial(Pipeline pipeline, String... flags) throws Exception {
    List<String> all =
        Rig.ROUTE == Rig.Route.YAML
            ? TrialProcess.folders(rig.folder, Distribution.connectorOf("postgres"))
            : standInFolders();
    all.addAll(List.of("--jar", Project.jar("tests", "-shaded-tests").toString()));
    all.addAll(List.of(flags));
    pipeline.cached(true);
    return new TrialProcess(
        rig.folder, pipeline.set("schema-cache.inference-ignores-values", "true").yaml(), all);
  }

  /**
   * The published source behind its stand-in factory, with the one YAML parser that Maven serves.
   */
  private List<String> standInFolders() throws Exception {
    Path service = Files.createTempFile(rig.folder, "service", ".jar");
    try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(service))) {
      jar.putNextEntry(new ZipEntry("META-INF/services/" + Factory.class.getName()));
      jar.write(StandInPostgresFactory.class.getName().getBytes(StandardCharsets.UTF_8));
    }
    MatrixRow row =
        MatrixRow.all().stream()
            .filter(each -> each.suites().contains("postgres_factory"))
            .findFirst()
            .orElseThrow();
    List<Path> cdc = new ArrayList<>(row.resolve("sql-postgres,runtime"));
    cdc.add(service);
    Distribution.fromMaven().runtime().stream()
        .filter(jar -> jar.getFileName().toString().matches("flink-cdc-(cli|composer).*"))
        .forEach(cdc::add);
    return new ArrayList<>(
        List.of(
            "--cdc-home",
            TrialProcess.home(rig.folder, cdc),
            "--flink-home",
            TrialProcess.home(rig.folder, row.resolve("cluster")),
            "--jar",
            Project.jar("tests", "-shaded").toString()));
  }
}
