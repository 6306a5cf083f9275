package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Programs;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.TrialProcess;
import io.schemacache.testkit.TwoFacedConverter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The trial command, on a real MySQL with GTIDs. */
class YamlTrialIT {
  @TempDir static Path folder;
  private static Rig rig;

  @BeforeAll
  static void start() throws Exception {
    rig = new Rig(Shared.mysql(MySqlServer.gtids()));
    rig.server.execute(
        Sql.database("plain", 1)
            + "; CREATE USER blind IDENTIFIED BY 'change-me'; GRANT SELECT, REPLICATION CLIENT ON *.* TO blind");
  }

  @Test
  void besideARunningJobItComparesALiveRangeAndLeavesTheJobAlone() throws Exception {
    rig.server.execute(
        Sql.database("live", 1) + "; CREATE TABLE quiet (id INT PRIMARY KEY, y TIME)");
    Pipeline pipeline = rig.pipeline(true, "live");
    try (Cluster.Job job = pipeline.start()) {
      pipeline.awaitChanges(job, 1);
      rig.server.execute(Sql.insert("live", 2, 2));
      pipeline.awaitChanges(job, 2);
      try (TrialProcess trial = trial(pipeline.yaml(), "--changes", "600").collecting()) {
        rig.server.execute(
            Sql.insert("live", 3, 300)
                + "; UPDATE live.t SET label = 'secret'; DELETE FROM live.t");
        assertThat(trial.report(0))
            .containsPattern("live.t +600 +identical +all\n")
            .containsPattern("live.quiet +0 +- +-")
            .contains(
                "too small to time",
                "would stop at a TIME",
                "[live.quiet.y]",
                "Identical: all 600 changes");
        assertThat(trial.err())
            .containsSubsequence("the trial will:", "with server id", "Collecting");
      }
      // The job never restarts, so it would have failed if the trial had taken its id. Its sink got
      // each change once.
      rig.server.execute("INSERT INTO live.quiet VALUES (1, '12:00')");
      pipeline.awaitChanges(job, 901);
      assertThat(pipeline.recording.changes()).hasSize(901);
    }
  }

  @Test
  void aRangeInTheBinlogEndsWhereItIsToldToOrAtThePresentEnd() throws Exception {
    rig.server.execute(Sql.database("past", 5));
    String from = position();
    rig.server.execute(
        Sql.insert("past", 6, 105) + "; FLUSH BINARY LOGS; UPDATE past.t SET n = 0 WHERE id <= 20");
    String to = position();
    rig.server.execute("DELETE FROM past.t");
    String yaml = rig.pipeline(false, "past").yaml();
    assertThat(trial(yaml, "--from", from, "--to", to).report(0))
        .contains("all 120 changes", "plans ran, and the fast path converted 120")
        .doesNotContain("AFTER", "ZEROFILL");
    String unplanned =
        rig.pipeline(true, "past").set("schema-cache.binlog.enabled", "false").yaml();
    assertThat(trial(unplanned, "--from", to).report(0))
        .contains("all 105 changes", "plans did not run");
  }

  @Test
  void aFixIsNoDifferenceAndAStopIsGivenInTheSourcesWords() throws Exception {
    rig.server.execute(
        Sql.database("fixed", 1)
            + "; CREATE TABLE u (id INT PRIMARY KEY, doc JSON, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)"
            + "; INSERT INTO u VALUES (1, JSON_OBJECT('a', 'x', 'pad', REPEAT('p', 200)))"
            + "; CREATE TABLE v (id INT PRIMARY KEY, tags SET('x', 'y'))");
    String yaml =
        rig.pipeline(false, "fixed")
            .set("debezium.database.initial.statements", "SET  GLOBAL max_connections = 77")
            .yaml()
            .replace("username: cdc", "username: mighty");
    rig.server.execute("CREATE USER mighty IDENTIFIED BY 'change-me'; GRANT ALL ON *.* TO mighty");
    String from = position();
    rig.server.execute(
        "XA START 'x'; UPDATE fixed.t SET n = 5; XA END 'x'; XA PREPARE 'x'; XA ROLLBACK 'x';"
            + " UPDATE fixed.u SET doc = JSON_SET(doc, '$.a', 'y'); INSERT INTO fixed.v VALUES (1, 'x,y')");

    assertThat(trial(yaml, "--from", from).report(0))
        .containsPattern("fixed.t +2 +corrected")
        .containsPattern("fixed.v +1 +corrected +all\n  Corrected columns: .tags.")
        .contains("Corrected: ", "cascade makes. [fixed.u]");
    assertThat(rig.server.query("SELECT @@max_connections")).doesNotContain("77");

    from = position();
    rig.server.execute(
        "SET binlog_row_value_options = PARTIAL_JSON; UPDATE fixed.u SET doc = JSON_SET(doc, '$.a', 'z');"
            + " DELETE FROM fixed.u");
    assertThat(trial(yaml, "--from", from).report(2)).contains("table fixed.u", "PARTIAL_JSON");
  }

  @Test
  void aServerThatCompressesIsRefusedByTheTrialAndAtSubmission() throws Exception {
    Pipeline pipeline = rig.pipeline(true, "plain");
    String remedy = "SET PERSIST binlog_transaction_compression = OFF";
    rig.server.execute("SET GLOBAL binlog_transaction_compression = ON");
    try {
      assertThat(trial(pipeline.yaml()).refusal()).contains(remedy);
      assertThatThrownBy(pipeline::start).hasMessageContaining(remedy);
    } finally {
      rig.server.execute("SET GLOBAL binlog_transaction_compression = OFF");
    }
  }

  @Test
  void aRowImageThatStockRefusesIsRefusedInItsWords() throws Exception {
    rig.server.execute("SET GLOBAL binlog_row_image = MINIMAL");
    try {
      assertThat(trial(rig.pipeline(false, "plain").yaml()).refusal())
          .contains("stock source did not start", "binlog_row_image", "MINIMAL", "FULL");
    } finally {
      rig.server.execute("SET GLOBAL binlog_row_image = FULL");
    }
  }

  @Test
  void aLargeSampleIsTimedBothWays() throws Exception {
    rig.server.execute(Sql.database("large", 1_000));
    String from = position();
    rig.server.execute("UPDATE large.t SET n = n + 1;".repeat(100));
    JsonNode report =
        new ObjectMapper()
            .readTree(
                trial(rig.pipeline(false, "large").yaml(), "--from", from, "--json").report(0));
    assertThat(report.at("/verdict").asText()).isEqualTo("identical");
    assertThat(report.at("/tables/0/fast").asLong()).isEqualTo(100_000);
    assertThat(
            List.of(
                "/speed/stock/rowsPerSecond",
                "/speed/cached/rowsPerSecond",
                "/speed/cached/cpuMicrosPerRow",
                "/speed/stock/logReaderBusyPercent"))
        .allMatch(figure -> report.at(figure).asLong() > 0);
  }

  @Test
  void aPlantedDifferenceAmongTheFirstRowsIsFound() throws Exception {
    rig.server.execute(
        Sql.database("odd", 1_000) + "; CREATE TABLE u (id INT PRIMARY KEY, planted INT)");
    String from = position();
    rig.server.execute(
        "UPDATE odd.t SET n = n + 1 WHERE id <= 2; INSERT INTO odd.u VALUES (1, 1), (2, 7), (3, 3)");
    String yaml =
        rig.pipeline(false, "odd")
            .set("debezium.converters", "two")
            .set("debezium.two.type", TwoFacedConverter.NAME)
            .yaml();
    assertThat(
            trial(yaml, "--from", from, "--jar", Project.jar("tests", "-shaded-tests").toString())
                .report(1))
        .containsPattern("odd.t +2 +identical")
        .containsPattern("odd.u +3 +DIFFERENT");
  }

  @Test
  void withNoChangeItEndsAndClaimsNothing() throws Exception {
    assertThat(trial(rig.pipeline(false, "plain").yaml(), "--seconds", "1").report(2))
        .contains("nothing was compared")
        .doesNotContain("Identical");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "password: change-me | password: secret     | Access denied for user 'cdc'",
        "password: change-me | password: @secret: [ | is not valid YAML in UTF-8, near line",
        "password: change-me | name2: x             | has no password",
        "username: cdc       | username: blind      | REPLICATION SLAVE",
        "port: \\d+          | port: FREE           | Connection refused",
        "type: mysql         | type: oracle         | has type 'oracle'",
        "type: mysql         | type: postgres       | has flink-cdc-pipeline-connector-postgres",
        "source:             | sauce:               | source",
        "plain               | absent               | No table that user cdc can see",
        "server-time-zone    | server-timezone      | server-timezone"
      })
  void aMistakeInTheFileGetsOneLine(String right, String wrong, String cause) throws Exception {
    String yaml =
        rig.pipeline(false, "plain")
            .yaml()
            .replaceFirst(right, wrong.replace("FREE", Integer.toString(Programs.freePort())));
    assertThat(trial(yaml).refusal()).startsWith("Could not run: ").contains(cause);
  }

  @Test
  void aMistakeOnTheCommandLineGetsOneLine() throws Exception {
    String yaml = rig.pipeline(false, "plain").yaml();
    List<String> right = TrialProcess.folders(folder, MySqlJars.OFFICIAL);
    assertThat(
            new TrialProcess(
                    folder, yaml, List.of("--cdc-home", "nowhere", "--flink-home", right.get(3)))
                .refusal())
        .contains("--cdc-home nowhere is not a folder");
    assertThat(
            new TrialProcess(
                    folder, yaml, List.of("--cdc-home", right.get(1), "--flink-home", right.get(1)))
                .refusal())
        .contains("no flink-dist jar");
    assertThat(
            new TrialProcess(
                    folder, yaml, List.of("--cdc-home", right.get(3), "--flink-home", right.get(3)))
                .refusal())
        .contains("no flink-cdc-dist jar");
    assertThat(trial(yaml, "--seconds", "1m").refusal()).contains("--seconds", "'1m'");
    assertThat(trial(yaml, "--from", "binlog.000099:4").refusal())
        .contains("No event starts at --from binlog.000099:4");
  }

  /** Our jar is in lib too, as on a machine that has been set up for it. */
  private static TrialProcess trial(String yaml, String... flags) throws Exception {
    List<String> all = TrialProcess.folders(folder, MySqlJars.OFFICIAL, MySqlJars.SHADED);
    all.addAll(List.of(flags));
    return new TrialProcess(folder, yaml, all);
  }

  private static String position() throws Exception {
    try (Connection connection = rig.server.connect();
        Statement sql = connection.createStatement();
        ResultSet status = sql.executeQuery("SHOW MASTER STATUS")) {
      status.next();
      return status.getString(1) + ":" + status.getLong(2);
    }
  }
}
