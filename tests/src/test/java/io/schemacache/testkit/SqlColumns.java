package io.schemacache.testkit;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Declares a SQL table as a user would, by the connectors' tables of types. */
final class SqlColumns {
  private SqlColumns() {}

  /** Returns the columns of every table in the database. One whose name has two types is text. */
  static String ofAllTables(DatabaseServer server) throws SQLException {
    Map<String, String> types = new LinkedHashMap<>(Map.of("id", "BIGINT", "n", "INT"));
    for (String table : Selection.tablesOf(server)) {
      for (Selection.Column column : new Selection(server, table, null).columns) {
        types.merge(
            column.name(), typeOf(column), (one, other) -> one.equals(other) ? one : "STRING");
      }
    }
    return types.entrySet().stream()
        .map(column -> "`" + column.getKey().replace("`", "``") + "` " + column.getValue())
        .collect(Collectors.joining(", ", "", ", PRIMARY KEY (id) NOT ENFORCED"));
  }

  private static String typeOf(Selection.Column column) {
    return switch (column.type()) {
      case "tinyint", "smallint", "int2", "year" -> "INT";
      case "mediumint", "int", "int4", "int8", "interval" -> "BIGINT";
      case "bigint" -> "DECIMAL(20, 0)";
      case "money" -> "DECIMAL(19, 2)";
      case "decimal", "numeric" ->
          column.precision() == 0
              ? "DECIMAL(38, 18)"
              : column.precision() > 38
                  ? "STRING"
                  : "DECIMAL(%d, %d)".formatted(column.precision(), column.scale());
      case "float", "float4" -> "FLOAT";
      case "double", "float8" -> "DOUBLE";
      case "bool" -> "BOOLEAN";
      case "date" -> "DATE";
      case "time" -> "TIME(3)";
      case "datetime" -> "TIMESTAMP(" + column.precision() + ")";
      case "timestamp" -> "TIMESTAMP(6)";
      case "timestamptz" -> "TIMESTAMP_LTZ(6)";
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "bytea" -> "BYTES";
      case "bit" -> column.precision() == 1 ? "BOOLEAN" : "BYTES";
      default -> "STRING";
    };
  }
}
