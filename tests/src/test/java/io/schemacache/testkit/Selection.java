package io.schemacache.testkit;

import java.math.BigInteger;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A table's rows as {@code SELECT} gives them, in {@link Cell}'s form. The server works that out,
 * so that neither a driver's nor Debezium's conversions have a part in it.
 */
final class Selection {
  /**
   * A column.
   *
   * @param type its type's name beneath any domain, with {@code []} for an array
   */
  record Column(String name, String type, int precision, int scale, boolean nullable) {
    String element() {
      return type.replace("[]", "");
    }
  }

  final List<Column> columns = new ArrayList<>();
  final List<Map<String, String>> rows = new ArrayList<>();
  private final boolean mysql;

  /** Takes a query that stands for the table, or null. */
  Selection(DatabaseServer server, String table, String standIn) throws SQLException {
    this.mysql = server.type().equals("mysql");
    try (Connection connection = server.connect();
        Statement sql = connection.createStatement()) {
      sql.execute(mysql ? "USE " + server.database() : "SET extra_float_digits = 3");
      try (ResultSet found = sql.executeQuery(columnsOf(table))) {
        while (found.next()) {
          columns.add(
              new Column(
                  found.getString(1),
                  found.getString(2),
                  found.getInt(3),
                  found.getInt(4),
                  found.getBoolean(5)));
        }
      }
      String list = columns.stream().map(this::select).collect(Collectors.joining(", "));
      boolean inherited =
          !mysql
              && server
                  .query("SELECT 1 FROM pg_class WHERE relkind = 'p' AND relname = '" + table + "'")
                  .isEmpty();
      String from =
          standIn != null ? "(" + standIn + ") t" : (inherited ? "ONLY " : "") + quote(table);
      try (ResultSet found = sql.executeQuery("SELECT " + list + " FROM " + from)) {
        while (found.next()) {
          Map<String, String> row = new HashMap<>();
          for (int i = 0; i < columns.size(); i++) {
            row.put(columns.get(i).name(), read(columns.get(i), found.getObject(i + 1)));
          }
          rows.add(row);
        }
      }
    }
  }

  /** A partition is left out if a job gives its rows under its root's name. */
  static List<String> tablesOf(DatabaseServer server) throws SQLException {
    List<String> tables =
        new ArrayList<>(
            server.query(
                "SELECT table_name FROM information_schema.tables WHERE table_type = 'BASE TABLE' AND table_name <> 'zz_mark' AND table_schema = '"
                    + server.schemaOf(server.database())
                    + "' ORDER BY 1"));
    if (server.type().equals("postgres")) {
      tables.removeAll(
          server.query(
              "SELECT relname FROM pg_class, pg_publication p WHERE relispartition AND (to_jsonb(p) ->> 'pubviaroot')::bool"));
    }
    return tables;
  }

  /** Whether a sink's cell has the value of the database's. */
  static boolean agrees(Column column, String database, String sink) {
    if (database == null || sink == null) {
      // No DECIMAL holds NaN.
      return Objects.equals(database, sink)
          || ("NaN".equals(database)
              && column.type().equals("numeric")
              && (Rig.ROUTE != Rig.Route.YAML
                  || (column.precision() <= 38 && column.precision() > 0)));
    }
    return switch (column.type()) {
      case "decimal", "numeric" -> database.equals(Cell.number(sink));
      case "bit", "varbit" -> database.equals(Cell.bits(sink));
      case "point", "geometry", "linestring" ->
          Cell.coordinates(database).equals(Cell.coordinates(sink));
      case "timestamptz[]" ->
          database.equals(
              Pattern.compile("[^\\[ ]+Z")
                  .matcher(sink)
                  .replaceAll(text -> Cell.micros(Instant.parse(text.group()))));
      case "set" -> database.equals(sink) || ("[" + database.replace(",", ", ") + "]").equals(sink);
      default -> Cell.same(database, sink);
    };
  }

  private String columnsOf(String table) {
    return mysql
        ? "SELECT column_name, data_type, coalesce(numeric_precision, datetime_precision), numeric_scale, is_nullable = 'YES'"
            + " FROM information_schema.columns WHERE table_schema = database() AND table_name = '%s' ORDER BY ordinal_position"
                .formatted(table)
        : "SELECT column_name, regexp_replace(udt_name, '^_(.*)', '\\1[]'), coalesce(numeric_precision, datetime_precision, character_maximum_length), numeric_scale,"
            + " is_nullable = 'YES' FROM information_schema.columns WHERE table_schema = 'public' AND table_name = '%s' ORDER BY ordinal_position"
                .formatted(table);
  }

  private String select(Column column) {
    String name = quote(column.name());
    if (mysql) {
      return "CONVERT(" + ofMySql(column).replace("$", name) + " USING utf8mb4)";
    }
    String each =
        "CASE WHEN num_nulls($) = 0 THEN (" + ofPostgres(column.element()) + ")::text END";
    return column.type().endsWith("[]")
        ? "CASE WHEN %s IS NOT NULL THEN ARRAY(SELECT %s FROM unnest(%1$s) e) END"
            .formatted(name, each.replace("$", "e"))
        : each.replace("$", name);
  }

  /** A zero date is NULL, or the epoch under NOT NULL. */
  private static String ofMySql(Column column) {
    String unlessZero =
        "IF(YEAR($) * MONTH($) * DAY($) = 0, " + (column.nullable() ? "NULL" : "0") + ", %s)";
    return switch (column.type()) {
      case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "year", "bit" -> "$ + 0";
      case "float", "double" -> "$ * 1e0";
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> "LOWER(HEX($))";
      case "date" -> unlessZero.formatted("DATEDIFF($, '1970-01-01')");
      case "datetime" -> unlessZero.formatted("TIMESTAMPDIFF(MICROSECOND, '1970-01-01', $)");
      case "timestamp" -> unlessZero.formatted("ROUND(UNIX_TIMESTAMP($) * 1000000)");
      case "time" ->
          "IF($ < 0, -1, 1) * (((HOUR($) * 60 + MINUTE($)) * 60 + SECOND($)) * 1000 + MICROSECOND($) DIV 1000)";
      case "point", "geometry", "linestring" -> "ST_AsText($)";
      default -> "$";
    };
  }

  private static String ofPostgres(String type) {
    return switch (type) {
      case "bool" -> "$::int";
      case "float4" -> "$::float8";
      case "money" -> "$::numeric";
      case "bytea" -> "encode($, 'hex')";
      case "hstore" -> "hstore_to_json($)";
      case "date" -> "CASE WHEN isfinite($) THEN ($ - date '1970-01-01')::text ELSE $::text END";
      case "timestamp", "timestamptz" ->
          "CASE WHEN isfinite($) THEN round(extract(epoch FROM $) * 1000000)::text ELSE $::text END";
      case "time" -> "floor(extract(epoch FROM $) * 1000)";
      // Debezium's month is a twelfth of 365.25 days.
      case "interval" ->
          "round(((((extract(year FROM $) * 12 + extract(month FROM $)) * 30.4375 + extract(day FROM $)) * 24"
              + " + extract(hour FROM $)) * 60 + extract(minute FROM $)) * 60000000 + extract(microseconds FROM $))";
      default -> "concat($)";
    };
  }

  private String read(Column column, Object cell) throws SQLException {
    if (cell instanceof Array array) {
      List<String> elements = new ArrayList<>();
      for (Object element : (Object[]) array.getArray()) {
        elements.add(read(column, element));
      }
      return elements.toString();
    }
    return cell == null
        ? null
        : switch (column.element()) {
          case "float", "double", "float4", "float8" -> Double.valueOf((String) cell).toString();
          case "decimal", "numeric", "money" -> Cell.number(cell);
          case "bit", "varbit" -> mysql ? (String) cell : new BigInteger("0" + cell, 2).toString();
          default -> (String) cell;
        };
  }

  private String quote(String name) {
    return mysql ? "`" + name + "`" : '"' + name + '"';
  }
}
