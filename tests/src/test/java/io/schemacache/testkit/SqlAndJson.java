package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What SQL tables and JSON sources do on both databases. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class SqlAndJson {
  private static final String COLUMNS = "id INT, v INT, PRIMARY KEY (id) NOT ENFORCED";

  protected Rig rig;

  protected abstract DatabaseServer server() throws Exception;

  /** Returns a pattern for the cases that an API can run, or for the few that every build does. */
  protected abstract String cases(Api api, boolean all);

  @BeforeAll
  void startServers() throws Exception {
    rig = new Rig(server());
  }

  List<Arguments> cases() throws IOException {
    List<Arguments> cases = new ArrayList<>();
    for (Api api : Api.values()) {
      for (SqlCase example : SqlCase.in(rig.server.type() + "-cases")) {
        if (example.database().matches(cases(api, Rig.ROUTE == Rig.Route.JAVA))) {
          cases.add(Arguments.of(api, example));
        }
      }
    }
    return cases;
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theSinkHoldsWhatTheDatabaseDoes(Api api, SqlCase example) throws Exception {
    CaseRun.run(
        rig,
        api,
        example,
        pipeline -> pipeline.set("schema-cache.verify-every", "2"),
        job -> {
          assertThat(job.metric("fastPathEnabled")).containsExactly(1L);
          assertThat(job.total("verifiedCount")).isBetween(1L, job.total("fastPathCount"));
          assertThat(
                  job.total(
                      (rig.server.type().equals("mysql") ? "binlog" : "pgoutput")
                          + ".decodedRowCount"))
              .isPositive();
        });
  }

  @ParameterizedTest
  @EnumSource
  @Tag("not-FACTORY") // It is among the tests of the profile all-sql.
  void writersAndRestoresLeaveTheSinkEqualToTheDatabase(Api api) throws Exception {
    Soak.run(
        rig.server,
        true,
        (soak, checkpoint) ->
            rig.pipeline(soak.cached())
                .through(api, COLUMNS)
                .set("debezium.slot.retry.delay.ms", "200")
                .set("debezium.slot.max.retries", "100")
                .of(soak)
                .submit(checkpoint));
  }

  @Test
  void aTablesSavepointRestoresAcrossTheChangeOfName() throws Exception {
    create("savepoints");
    Pipeline pipeline = rig.pipeline(false).through(Api.SQL, COLUMNS + ", n INT");
    Judge judge = new Judge(rig.server, pipeline.recording);

    String stocks = judge.savepointAfter(rig, pipeline.start(), insert(2));
    rig.server.execute(insert(3));
    String ours = judge.savepointAfter(rig, pipeline.cached(true).restore(stocks), insert(4));
    rig.server.execute(insert(5));
    judge.assertRightIn(rig, pipeline.cached(false).restore(ours));

    assertThat(pipeline.recording.withoutMarks()).as("each row once").hasSize(5);
  }

  /** Compares both connectors' rows, with every metadata column and one more option. */
  protected final List<String> rowsWith(String option, String value) throws Exception {
    create(option.replaceAll("\\W", "_"));
    String columns =
        COLUMNS
            + ", n INT, database_name STRING METADATA, op_ts TIMESTAMP_LTZ(3) METADATA, row_kind STRING METADATA";
    Map<Judge, Cluster.Job> jobs = new HashMap<>();
    List<Pipeline> both = List.of(rig.pipeline(true), rig.pipeline(false));
    try {
      for (Pipeline pipeline : both) {
        Cluster.Job job = pipeline.through(Api.SQL, columns).set(option, value).start();
        jobs.put(new Judge(rig.server, pipeline.recording), job);
        job.await(
            "the log",
            () -> {
              rig.server.tick("UPDATE " + table("zz_mark") + " SET n = n + 1");
              return pipeline.recording.events().toString().contains("+U");
            });
      }
      rig.server.execute(
          insert(2)
              + "; UPDATE %s SET v = 7 WHERE id = 2; DELETE FROM %<s WHERE id = 2"
                  .formatted(table("t")));
      for (Cluster.Job job : jobs.values()) {
        job.await(
            "the DELETE",
            () ->
                both.stream()
                    .allMatch(each -> each.recording.withoutMarks().toString().contains("-D")));
      }
    } finally {
      jobs.values().forEach(Cluster.Job::close);
    }
    // A snapshot's row has the time of its reading.
    List<List<String>> rows =
        both.stream()
            .map(each -> Events.describe(each.recording.withoutMarks()).stream().skip(1).toList())
            .toList();
    assertThat(rows.get(0)).isEqualTo(rows.get(1));
    return rows.get(0).stream().map(row -> row.substring(0, 2)).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "schema-cache.enable, true, Unknown option 'schema-cache.enable'",
    "schema-cache.verify-every, often, schema-cache.verify-every must be a whole number",
    "schema-cache.reread-tables, t, is for YAML pipelines alone",
    "host, db, Unsupported options"
  })
  void aBadOptionIsNamed(String key, String value, String message) {
    assertThatThrownBy(
            () -> rig.pipeline(true, "none").through(Api.SQL, COLUMNS).set(key, value).start())
        .hasStackTraceContaining(message);
  }

  @Test
  void aMissingConnectorIsNamed() {
    String other = rig.server.type().equals("mysql") ? "postgres" : "mysql";
    TableEnvironment tables = StreamTableEnvironment.create(new StreamExecutionEnvironment());
    tables.executeSql("CREATE TABLE t (id INT) WITH ('connector' = '" + other + "-cdc-cached')");

    assertThatThrownBy(() -> tables.explainSql("SELECT * FROM t"))
        .hasStackTraceContaining("Put flink-sql-connector-" + other + "-cdc-<version>.jar");
  }

  @Test
  void theWrongJarIsNamed() throws Exception {
    String type = rig.server.type();
    boolean relocated = Rig.ROUTE == Rig.Route.FACTORY;
    Path wrong = Project.jar(type + "-adapter", relocated ? "" : "-shaded");
    try (LibraryLoader loader = new LibraryLoader(wrong.toUri().toURL())) {
      TableEnvironment tables =
          TableEnvironment.create(
              org.apache.flink.table.api.EnvironmentSettings.newInstance()
                  .withClassLoader(loader)
                  .build());
      tables.executeSql(
          PublishedSources.declare(type, true, rig.server.sourceOptions("none", "none"), COLUMNS));

      assertThatThrownBy(() -> tables.explainSql("SELECT * FROM changes"))
          .hasStackTraceContaining("This is the wrong Schema Cache jar")
          .hasStackTraceContaining(
              "schema-cache-" + type + (relocated ? "-<version>-shaded.jar" : "-<version>.jar"));
    }
  }

  protected final void create(String database) throws Exception {
    rig.create(database, "SELECT 1");
    rig.server.execute(
        "CREATE TABLE "
            + table("t")
            + " (id INT PRIMARY KEY, v INT)"
            + rig.server.wholeRows("t")
            + "; "
            + insert(1));
  }

  private String insert(int id) {
    return "INSERT INTO " + table("t") + " VALUES (" + id + ", 0)";
  }

  private String table(String name) {
    return rig.server.schemaOf(rig.server.database()) + "." + name;
  }
}
