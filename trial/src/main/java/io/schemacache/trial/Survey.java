package io.schemacache.trial;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What the server's catalog says of the captured tables. */
final class Survey {
  /** Each table's columns, with their types. */
  final Map<String, List<String>> tables = new TreeMap<>();

  /** The first column that will keep each table on stock's code. */
  final Map<String, String> slowColumns = new TreeMap<>();

  /** Each hazard that applies, and where. */
  final Map<Hazard, Set<String>> hazards = new LinkedHashMap<>();

  /**
   * Asks the server.
   *
   * @param query selects a schema, table, column and type, whether that column is slow, and then
   *     {@code %s}
   */
  Survey(Connection connection, PipelineFile pipeline, String query, List<Hazard> known)
      throws SQLException {
    String conditions =
        known.stream()
            .map(hazard -> "(" + hazard.condition + ")")
            .collect(Collectors.joining(", "));
    try (Statement sql = connection.createStatement();
        ResultSet rows = sql.executeQuery(query.replace("%s", conditions))) {
      while (rows.next()) {
        if (pipeline.captures(rows.getString(1), rows.getString(2))) {
          add(rows, known);
        }
      }
    }
  }

  private void add(ResultSet row, List<Hazard> known) throws SQLException {
    String table = row.getString(1) + "." + row.getString(2);
    String column = row.getString(3);
    tables.computeIfAbsent(table, key -> new ArrayList<>()).add(column + " " + row.getString(4));
    if (row.getBoolean(5)) {
      slowColumns.putIfAbsent(table, column);
    }
    for (int i = 0; i < known.size(); i++) {
      Hazard hazard = known.get(i);
      if (row.getBoolean(6 + i)) {
        Set<String> places = hazards.computeIfAbsent(hazard, key -> new LinkedHashSet<>());
        if (hazard.scope != Hazard.Scope.NOTHING) {
          places.add(hazard.scope == Hazard.Scope.TABLES ? table : table + "." + column);
        }
      }
    }
  }
}
