package io.schemacache.postgres;

import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.SideBySide;
import io.schemacache.testkit.StockFault;
import io.schemacache.testkit.TrialProcess;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The trial's warnings of names that fail a job, each beside a run that bears it out. */
class PostgresYamlFaultsIT extends OnPostgres {
  static List<StockFault> faults() {
    return List.of(
        new StockFault(
            "twin-schemas",
            "CREATE SCHEMA a_b; CREATE SCHEMA axb; CREATE TABLE a_b.t (id int PRIMARY KEY); CREATE TABLE axb.t (id int PRIMARY KEY)",
            "INSERT INTO a_b.t VALUES (1)",
            "fails: .*Duplicate key.*"),
        oddName("two words", "fails: .*Unexpected input.*"),
        oddName("a.b", "fails: .*Unable to coerce.*"));
  }

  /** Inserts a row into a table of that name, and one into an ordinary table. */
  private static StockFault oddName(String name, String stockGives) {
    return new StockFault(
        "table-name",
        table("a int") + "CREATE TABLE \"" + name + "\" (id int PRIMARY KEY)",
        "INSERT INTO \"" + name + "\" VALUES (2); INSERT INTO t VALUES (1, 7)",
        stockGives);
  }

  private static String table(String columns) {
    return "CREATE TABLE t (id int PRIMARY KEY, "
        + columns
        + "); ALTER TABLE t REPLICA IDENTITY FULL; ";
  }

  @ParameterizedTest
  @MethodSource("faults")
  void stockIsWrongAsTheTrialWarns(StockFault fault) throws Exception {
    rig.create("fault" + faults().indexOf(fault), fault.setUp());
    String tables = postgres.database() + ".\\.*.\\.*";
    Pipeline described = rig.pipeline(false).slot("job").set("tables", tables);
    List<String> flags = TrialProcess.folders(rig.folder, Distribution.connectorOf("postgres"));
    flags.addAll(List.of("--seconds", "1", "--json"));
    String json = new TrialProcess(rig.folder, described.yaml(), flags).report(2);
    try (SideBySide both = rig.sideBySide(pipeline -> pipeline.set("tables", tables))) {
      fault.confirm(both, () -> postgres.execute(fault.changes()), json);
    }
  }
}
