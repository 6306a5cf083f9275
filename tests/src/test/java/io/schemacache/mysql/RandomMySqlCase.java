package io.schemacache.mysql;

import io.schemacache.mysql.binlog.RandomSqlColumn;
import io.schemacache.testkit.SqlCase;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * A case with a table of every column type, some random ones, and random DDL between the writes.
 */
final class RandomMySqlCase {
  private final Random random;
  private final String table;
  private final Map<String, RandomSqlColumn> columns = new TreeMap<>();
  private int named;
  private int rows;

  private RandomMySqlCase(String table, Random random) {
    this.table = table;
    this.random = random;
  }

  static SqlCase of(int seed) {
    Random random = new Random(seed);
    StringBuilder setUp = new StringBuilder("SET sql_mode = '';\n");
    StringBuilder changes = new StringBuilder();
    for (int i = 0; i < 4; i++) {
      RandomMySqlCase each = new RandomMySqlCase("t" + i, random);
      String create = each.create(i % 3 == 0);
      setUp.append(create);
      if (i == 3) {
        // In the binlog, types have the names that were typed.
        changes.append(
            create.replace("TABLE t3", "TABLE typed")
                + "RENAME TABLE t3 TO unused, typed TO t3; DROP TABLE unused;");
      }
      (i < 3 ? setUp : changes).append(each.writes());
      for (int step = 0; step < 5; step++) {
        changes
            .append("ALTER TABLE %s %s;\n".formatted(each.table, each.alteration()))
            .append(each.writes());
      }
    }
    return SqlCase.of("random" + seed, setUp + "-- @start\n" + changes);
  }

  private String create(boolean everyType) {
    StringBuilder sql = new StringBuilder("CREATE TABLE " + table + " (id INT PRIMARY KEY");
    for (int i = 0; i < (everyType ? RandomSqlColumn.KINDS : 6); i++) {
      sql.append(", ").append(define(everyType ? i : random.nextInt(RandomSqlColumn.KINDS)));
    }
    return sql + ");\n";
  }

  private String define(int kind) {
    RandomSqlColumn column = RandomSqlColumn.of(kind, random);
    // Such a column is a VARBINARY, which the connector's parser does not know.
    columns.put(
        "c" + named,
        new RandomSqlColumn(column.type().replace("CHARSET binary", ""), column.values()));
    return definition("c" + named++);
  }

  private String definition(String name) {
    return name + " " + columns.get(name).type() + " NULL";
  }

  private String alteration() {
    String name = anyColumn();
    String place = random.nextBoolean() ? " FIRST" : " AFTER id";
    return switch (random.nextInt(6)) {
      case 0 -> "ADD " + define(random.nextInt(RandomSqlColumn.KINDS)) + " AFTER " + name;
      case 1 -> "MODIFY " + definition(name) + place;
      case 2 -> {
        columns.put("c" + named, columns.remove(name));
        yield "CHANGE " + name + " " + definition("c" + named++) + place;
      }
      case 3 -> {
        columns.remove(name);
        yield "DROP " + name + ", ADD " + define(random.nextInt(RandomSqlColumn.KINDS));
      }
      case 4 -> "CONVERT TO CHARACTER SET utf8mb4";
      default -> "DEFAULT CHARSET latin1, ADD " + define(25).replaceFirst(" CHARSET \\w+", "");
    };
  }

  private String writes() {
    StringBuilder sql = new StringBuilder();
    for (int i = 0; i < 6; i++) {
      sql.append("INSERT INTO %s SET id = %d".formatted(table, ++rows));
      columns.keySet().forEach(name -> sql.append(", ").append(assignment(name)));
      sql.append(";\n");
    }
    return sql
        + "UPDATE %s SET %s WHERE id %% 2 = 0; DELETE FROM %1$s WHERE id = %d;\n"
            .formatted(table, assignment(anyColumn()), 1 + random.nextInt(rows));
  }

  /** Leaves out the values at which a job must stop, which have cases of their own. */
  private String assignment(String name) {
    RandomSqlColumn column = columns.get(name);
    String value = random.nextInt(8) == 0 ? "NULL" : column.values().apply(random);
    if (column.type().matches("BOOLEAN|TINYINT\\(1\\)")) {
      value += " > 0";
    } else if (column.type().startsWith("TIME(")) {
      value = value.replaceFirst("-?\\d*(\\d):", "$1:");
    }
    return name + " = " + value;
  }

  private String anyColumn() {
    return List.copyOf(columns.keySet()).get(random.nextInt(columns.size()));
  }
}
