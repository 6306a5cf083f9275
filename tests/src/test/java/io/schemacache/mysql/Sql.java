package io.schemacache.mysql;

import io.schemacache.testkit.Project;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Statements that the pipeline tests share. */
final class Sql {
  /**
   * Statements, and the number of data changes that they make. A test's first step must hold no
   * DDL: the connector reads a table's shape when it turns to the binlog, and would see the later
   * one.
   */
  record Step(String sql, int changes) {}

  static final int CAPTURE_SNAPSHOT = 5;

  private Sql() {}

  static String captureSetup() {
    return capture("setup.sql");
  }

  static Step[] captureChanges() {
    String sql = capture("changes.sql");
    int firstDdl = sql.indexOf("ALTER TABLE");
    String session = sql.substring(0, sql.indexOf("-- typical"));
    return new Step[] {
      new Step(sql.substring(0, firstDdl), 15), new Step(session + sql.substring(firstDdl), 3)
    };
  }

  /** Leaves out the values that stock gets wrong, since these tests compare with it. */
  private static String capture(String file) {
    return Project.read("tests/src/main/resources/capture/" + file)
        .replace("c_tiny1 TINYINT(1)", "c_tiny1 TINYINT")
        .replace("'0000-00-00 00:00:00','0000-00-00 00:00:00',0)", "NULL,NULL,NULL)");
  }

  /** Creates a database with the table {@code t}, and that many rows. */
  static String database(String name, int rows) {
    return "CREATE DATABASE "
        + name
        + "; USE "
        + name
        + "; CREATE TABLE t (id INT PRIMARY KEY, n INT, label VARCHAR(20) DEFAULT 'x',"
        + " price DECIMAL(10,2), body BLOB, seen TIMESTAMP(6) NULL); "
        + insert(name, 1, rows);
  }

  static String insert(String database, int first, int last) {
    return "INSERT INTO "
        + database
        + ".t VALUES "
        + IntStream.rangeClosed(first, last)
            .mapToObj(
                id ->
                    "(%d, %<d, 'row %<d', %<d.25, 'blob number %<d', FROM_UNIXTIME(1700000000.%<d))"
                        .formatted(id))
            .collect(Collectors.joining(","));
  }
}
