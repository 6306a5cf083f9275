package io.schemacache.mysql;

import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.SideBySide;
import io.schemacache.testkit.StockFault;
import io.schemacache.testkit.TrialProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each of the trial's warnings for MySQL, beside a run that bears it out. */
class StockFaultsIT {
  @TempDir static Path folder;
  private static Rig rig;

  @BeforeAll
  static void start() throws Exception {
    rig = new Rig(Shared.mysql("--sql-mode="));
  }

  static List<StockFault> faults() {
    String table = "CREATE TABLE t (id INT PRIMARY KEY, ";
    String again = "UPDATE t SET id = 2";
    return List.of(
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
    rig.server.execute(
        "CREATE DATABASE "
            + database
            + "; USE "
            + database
            + "; "
            + SideBySide.createMarks(database)
            + "; "
            + fault.setUp());
    Consumer<Pipeline> edit =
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

    try (SideBySide both = rig.sideBySide(database, edit)) {
      fault.confirm(
          both, () -> rig.server.execute("USE " + database + "; " + fault.changes()), json);
    }
  }

  private static String warnings(String database, Consumer<Pipeline> edit) throws Exception {
    Pipeline described = rig.pipeline(false, database);
    edit.accept(described);
    List<String> flags = TrialProcess.folders(folder, MySqlJars.OFFICIAL);
    flags.addAll(List.of("--seconds", "1", "--json"));
    return new TrialProcess(folder, described.yaml(), flags).report(2);
  }
}
