package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import example.JsonJob;
import io.schemacache.testkit.Api;
import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.PublishedSources;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.SqlAndJson;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Test;

class SqlAndJsonOnPostgresIT extends SqlAndJson {
  @Override
  protected DatabaseServer server() throws Exception {
    return Shared.postgres();
  }

  /** The others have types that stock's SQL table refuses, or change its columns. */
  @Override
  protected String cases(Api api, boolean all) {
    if (api == Api.SQL) {
      return all
          ? "generated_column|identity_by_index|inheritance|money|old_dates|old_instants|output_settings|quoted_names|toast|toast_default_identity|via_root_.*|filter_overridden"
          : "generated_column|old_instants|toast";
    }
    return all ? "(?!batch_mode).*" : "infinite_dates|money";
  }

  @Test
  void anUpsertTableGivesNoOldImages() throws Exception {
    assertThat(rowsWith("changelog-mode", "upsert")).containsSubsequence("+I", "+U", "-D");
  }

  @Test
  void aTableWithoutIncrementalSnapshotsIsToldWhatTurnsUsOn() throws Exception {
    TableEnvironment tables = StreamTableEnvironment.create(new StreamExecutionEnvironment());
    tables.executeSql(
        PublishedSources.declare(
                "postgres", true, rig.server.sourceOptions("none", "none"), "id INT")
            .replace("'scan.incremental.snapshot.enabled' = 'true', ", ""));

    assertThat(Logs.of(() -> tables.explainSql("SELECT * FROM changes")))
        .isNotEmpty()
        .allSatisfy(
            line ->
                assertThat(line).contains("WARN", "'scan.incremental.snapshot.enabled' = 'true'"));
  }

  @Test
  void theManualsJsonJobPrintsItsRows() throws Exception {
    rig.create("shop", "CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1)");

    String printed =
        rig.printedBy(
            () ->
                JsonJob.main(
                    new String[] {Integer.toString(rig.server.port()), DatabaseServer.PASSWORD}),
            job -> job.await("the row", () -> job.total("fastPathCount") == 1));

    assertThat(printed).contains("{\"before\":null,\"after\":{\"id\":1},");
  }
}
