package io.schemacache.trial;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the server's catalog says of the captured tables. */
final class Survey {
  /** Each table's columns, with their types. */
  final Map<String, List<String>> tables = new TreeMap<>();

  /** Each hazard that applies, and where. */
  final Map<Hazard, Set<String>> hazards = new LinkedHashMap<>();

  /**
   * Asks the server.
   *
   * @param query selects a schema, table, column and type, and then {@code %s}
   */
  Survey(
      Connection connection,
      PipelineFile pipeline,
      String query,
      List<Hazard> known,
      String... parameters)
      throws SQLException {
    String conditions =
        known.stream()
            .map(hazard -> "(" + hazard.condition + ")")
            .collect(Collectors.joining(", "));
    for (List<String> row : Server.query(connection, query.replace("%s", conditions), parameters)) {
      if (pipeline.captures(row.get(0), row.get(1))) {
        add(row, known);
      }
    }
  }

  /** MySQL and Postgres each have their own text for true. */
  private static boolean isTrue(@Nullable String text) {
    return "1".equals(text) || "t".equals(text);
  }

  private void add(List<String> row, List<Hazard> known) {
    String table = row.get(0) + "." + row.get(1);
    String column = row.get(2);
    tables.computeIfAbsent(table, key -> new ArrayList<>()).add(column + " " + row.get(3));

    for (int i = 0; i < known.size(); i++) {
      Hazard hazard = known.get(i);
      if (isTrue(row.get(4 + i))) {
        Set<String> places = hazards.computeIfAbsent(hazard, key -> new LinkedHashSet<>());
        if (hazard.scope != Hazard.Scope.NOTHING) {
          places.add(hazard.scope == Hazard.Scope.TABLES ? table : table + "." + column);
        }
      }
    }
  }
}
