package io.schemacache.mysql;

import io.schemacache.testkit.SideBySide;
import io.schemacache.testkit.StockFault;
import io.schemacache.testkit.TrialProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each of the trial's warnings for MySQL, beside a run that bears it out. */
class StockFaultsIT {
  @TempDir static Path folder;
  private static YamlRig rig;

  @BeforeAll
  static void start() throws Exception {
    rig = new YamlRig(folder, "--sql-mode=");
  }

  @AfterAll
  static void stop() throws Exception {
    rig.close();
  }

  static List<StockFault> faults() {
    String table = "CREATE TABLE t (id INT PRIMARY KEY, ";
    String again = "UPDATE t SET id = 2";
    return List.of(
        new StockFault(
            "row-image",
            table
                + "a INT NOT NULL, b TEXT); INSERT INTO t VALUES (1, 1, 'x'); SET GLOBAL binlog_row_image = MINIMAL",
            "UPDATE t SET a = 2",
            "fails: .*Data row is smaller.*"),
        new StockFault(
            "invisible-column",
            table + "a INT INVISIBLE, b INT); INSERT INTO t (id, a) VALUES (1, 9)",
            again,
            "<id=1, a=null, b=null> .*<id=2, a=9, b=null>"),
        new StockFault(
            "set-with-transform",
            table + "a SET('x', 'y')); INSERT INTO t VALUES (1, 'x,y')",
            again,
            "fails: .*IndexOutOfBoundsException.*"),
        new StockFault(
            "time-range",
            table + "a TIME, b TIME); INSERT INTO t VALUES (1, '-00:30:00', '838:59:59')",
            again,
            "<id=1, a=(00:30|1800000), .*"),
        new StockFault(
            "zero-year",
            table + "a YEAR); INSERT INTO t VALUES (1, 0)",
            again,
            "<id=1, a=2000> .*<id=2, a=1900>"),
        new StockFault(
            "zero-timestamp",
            table + "a TIMESTAMP NULL); INSERT INTO t VALUES (1, 0)",
            again,
            "<id=1, a=null> .*<id=2, a=1970-01-01T00:00>"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void stockIsWrongAsTheTrialWarns(StockFault fault) throws Exception {
    String database = fault.warning().replace('-', '_');
    rig.mysql.execute(
        "CREATE DATABASE "
            + database
            + "; USE "
            + database
            + "; "
            + SideBySide.createMarks(database)
            + "; "
            + fault.setUp());
    Consumer<YamlRig.Pipeline> edit =
        pipeline ->
            pipeline.edit(
                "\npipeline:",
                (database.endsWith("transform")
                        ? "\ntransform:\n  - source-table: "
                            + database
                            + ".t\n    projection: \\*, id + 1 AS later"
                        : "")
                    + "\npipeline:");
    String json = warnings(database, edit);
    // Only the case's own changes keep the setting, so that the marks come through.
    String session =
        "SET SESSION binlog_row_image = %s,  binlog_row_value_options = '%s'; USE %s; "
            .formatted(global("binlog_row_image"), global("binlog_row_value_options"), database);

    rig.mysql.execute("SET GLOBAL binlog_row_image = FULL,  binlog_row_value_options = ''");
    try (SideBySide both = rig.sideBySide(database, edit)) {
      fault.confirm(both, () -> rig.mysql.execute(session + fault.changes()), json);
    }
  }

  private static String warnings(String database, Consumer<YamlRig.Pipeline> edit)
      throws Exception {
    YamlRig.Pipeline described = rig.pipeline("mysql", database);
    edit.accept(described);
    List<String> flags = TrialProcess.folders(folder, YamlRig.OFFICIAL);
    flags.addAll(List.of("--seconds", "1", "--json"));
    TrialProcess trial = new TrialProcess(folder, described.yaml(), flags);
    return trial.report(2).isEmpty() ? trial.refusal() : trial.report(2);
  }

  private static String global(String variable) throws Exception {
    return rig.mysql.query("SELECT @@GLOBAL." + variable).get(0);
  }
}
