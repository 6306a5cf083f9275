package io.schemacache.testkit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a sink that keeps rows by key holds. A cell is in {@link Cell}'s form, and is absent if no
 * change has given it, as in a column that was added after its row.
 */
public final class Replica {
  /** The changes whose old image was not what the sink held. */
  final List<String> madeUp = new ArrayList<>();

  /** The value of the marks' last UPDATE, which can only have come from the log. */
  int mark = -1;

  private final Map<String, Map<List<String>, Map<String, String>>> tables = new TreeMap<>();

  /** Applies a change. Either image may be null. A table with no key is kept by all its columns. */
  void change(
      String table, List<String> key, Map<String, String> before, Map<String, String> after) {
    Map<List<String>, Map<String, String>> rows =
        tables.computeIfAbsent(table, name -> new LinkedHashMap<>());
    if (table.equals("zz_mark") && before != null && after != null) {
      mark = Integer.parseInt(after.get("n"));
    } else if (before != null) {
      Map<String, String> held = rows.remove(keyOf(key, before));
      before.forEach(
          (column, value) -> {
            if (held != null && held.containsKey(column) && !Cell.same(held.get(column), value)) {
              madeUp.add(
                  "%s.%s: the old image has %s for %s"
                      .formatted(table, column, Cell.show(value), Cell.show(held.get(column))));
            }
          });
    }
    if (after != null) {
      rows.put(keyOf(key, after), new HashMap<>(after));
    }
  }

  Collection<Map<String, String>> rows(String table) {
    return tables.getOrDefault(table, new HashMap<>()).values();
  }

  private static List<String> keyOf(List<String> key, Map<String, String> row) {
    return (key.isEmpty() ? new TreeSet<>(row.keySet()) : key).stream().map(row::get).toList();
  }
}
