package io.schemacache.postgres;

import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.SideBySide;
import io.schemacache.testkit.StockFault;
import io.schemacache.testkit.TrialProcess;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each of the trial's warnings for Postgres, beside a run that bears it out. */
class PostgresYamlFaultsIT extends OnPostgres {
  static List<StockFault> faults() {
    String again = "UPDATE t SET id = id";
    return List.of(
        new StockFault(
            "replica-identity",
            table("a int") + "ALTER TABLE t REPLICA IDENTITY DEFAULT; INSERT INTO t VALUES (1, 1)",
            again,
            "fails: .*NullPointerException.*"),
        new StockFault(
            "replica-identity",
            table("a int NOT NULL")
                + "ALTER TABLE t REPLICA IDENTITY DEFAULT; INSERT INTO t VALUES (1, 5)",
            "DELETE FROM t",
            "<id=1, a=5> <id=1, a=0>"),
        new StockFault(
            "bare-numeric",
            table("a numeric") + "INSERT INTO t VALUES (1, 12.5)",
            again,
            "<id=1, a=null>.*"),
        new StockFault(
            "wide-numeric",
            table("a numeric(50, 2)") + "INSERT INTO t VALUES (1, 12.5)",
            again,
            "<id=1, a=unreadable>.*"),
        new StockFault(
            "timestamptz",
            table("a timestamptz") + "INSERT INTO t VALUES (1, '2024-02-29 12:34:56+00')",
            again,
            "<id=1, a=unreadable>.*"),
        new StockFault(
            "generated-column",
            table("a int GENERATED ALWAYS AS (id * 2) STORED, b int"),
            "INSERT INTO t (id, b) VALUES (1, 7)",
            "<id=1, a=7, b=unreadable>"),
        new StockFault(
            "unpublished-column",
            table("a int, b int")
                + "DROP PUBLICATION dbz_publication; CREATE PUBLICATION dbz_publication FOR TABLE zz_mark, t (id, b)",
            "INSERT INTO t VALUES (1, 5, 7)",
            "<id=1, a=7, b=unreadable>"),
        new StockFault(
            "twin-schemas",
            "CREATE SCHEMA a_b; CREATE SCHEMA axb; CREATE TABLE a_b.t (id int PRIMARY KEY); CREATE TABLE axb.t (id int PRIMARY KEY)",
            "INSERT INTO a_b.t VALUES (1)",
            "fails: .*Duplicate key.*"),
        oddName("two words", "fails: .*Unexpected input.*"),
        oddName("a.b", "fails: .*Unable to coerce.*"),
        new StockFault(
            "bytea-escape",
            table("a bytea")
                + "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET bytea_output = escape', current_database()); END $$; INSERT INTO t VALUES (1, 'abcdef')",
            again,
            "<id=1, a=616263646566> <id=1, a=cdef>"),
        new StockFault(
            "rare-dates",
            table("a date, b timestamp, c time")
                + "INSERT INTO t VALUES (1, '0044-03-15 BC', '1500-01-01', '24:00')",
            again,
            "<id=1, a=(.*), b=(.*), c=(.*)> <id=1, a=(?!\\1,).*, b=(?!\\2,).*, c=(?!\\3>).*>"),
        new StockFault(
            "alter-table",
            table("a int, b int"),
            "ALTER TABLE t DROP a; INSERT INTO t VALUES (1, 7)",
            "<id=1, a=7, b=unreadable>"));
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
