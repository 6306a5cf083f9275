package io.schemacache.mysql.binlog;

import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The statements of a random table's life: its rows come, change, survive DDL, and go. */
final class RandomSqlTable {
  private RandomSqlTable() {}

  /** Takes each column's kind. UPDATEs take values from an earlier copy of the rows. */
  static String life(String name, int[] kinds, int rows, int updates, Random random) {
    List<RandomSqlColumn> columns =
        IntStream.of(kinds).mapToObj(kind -> RandomSqlColumn.of(kind, random)).toList();
    StringBuilder sql =
        new StringBuilder(
            "SET sql_mode = ''; CREATE TABLE " + name + " (id INT PRIMARY KEY, version INT");
    BitSet nullable = new BitSet();
    for (int i = 0; i < kinds.length; i++) {
      nullable.set(i, random.nextInt(4) > 0);
      sql.append(
          ", c%d %s %s".formatted(i, columns.get(i).type(), nullable.get(i) ? "NULL" : "NOT NULL"));
      if (kinds[i] < 10 && random.nextInt(3) == 0) {
        sql.append(" DEFAULT 7");
      }
    }
    // InnoDB would refuse the widest rows.
    sql.append(") ENGINE = MyISAM");
    for (int id = 0; id < rows; id++) {
      sql.append(id % (1 + rows / 3) == 0 ? "; INSERT INTO " + name + " VALUES (" : ", (")
          .append(id)
          .append(", 0");
      for (int i = 0; i < kinds.length; i++) {
        sql.append(", ")
            .append(
                nullable.get(i) && random.nextInt(6) == 0
                    ? "NULL"
                    : columns.get(i).values().apply(random));
      }
      sql.append(")");
    }
    sql.append(
        "; SET sql_log_bin = 0; CREATE TABLE pool LIKE %s; INSERT INTO pool SELECT * FROM %<s; SET sql_log_bin = 1"
            .formatted(name));
    for (int round = 0; round < updates; round++) {
      if (round == updates - 1) {
        sql.append("; ALTER TABLE " + name + " ADD added DATE AFTER id");
      }
      sql.append(
          "; UPDATE %s t JOIN pool p ON p.id = (t.id + %d) %% %d SET t.version = %d"
              .formatted(name, random.nextInt(rows), rows, round + 1));
      // The server logs no UPDATE that changes nothing, so "none" leaves only the version changed.
      double changed = new double[] {1, 0, 0.3, 0.3}[round % 4];
      for (int i = 0; i < kinds.length; i++) {
        if (random.nextDouble() < changed) {
          sql.append(", t.c%d = p.c%<d".formatted(i));
        }
      }
    }
    return sql
        + "; DELETE FROM %s WHERE id = 0; DELETE FROM %<s WHERE id > 0; DROP TABLE %<s, pool"
            .formatted(name);
  }
}
