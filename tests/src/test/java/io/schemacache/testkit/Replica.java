package io.schemacache.testkit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a sink that keeps rows by key holds, and every change that a sink which counts or sums them
 * would get wrong. A cell is in {@link Cell}'s form.
 */
public final class Replica {
  /** Stands for a cell whose value is for the sink to work out, as after a change of its type. */
  static final String UNKNOWN = "whatever the sink makes of it";

  /** The changes that were repeated or invented. */
  final List<String> madeUp = new ArrayList<>();

  /** The value of the marks' last UPDATE, which can only have come from the log. */
  int mark = -1;

  /** A table with no key is kept by all its columns, and can hold a row several times. */
  private final Map<String, Map<List<String>, Deque<Map<String, String>>>> tables = new TreeMap<>();

  /** Applies a change. An INSERT has no old image, and a DELETE no new one. */
  void change(
      String table, List<String> key, Map<String, String> before, Map<String, String> after) {
    if (table.equals("zz_mark")) {
      mark = before != null && after != null ? Integer.parseInt(after.get("n")) : mark;
      return;
    }
    if (before != null) {
      remove(table, key, before);
    }
    if (after != null) {
      Deque<Map<String, String>> same = rowsWith(table, key, after);
      if (!key.isEmpty() && same.poll() != null) {
        madeUp.add("%s: a second INSERT of %s".formatted(table, keyOf(key, after)));
      }
      same.add(new HashMap<>(after));
    }
  }

  /** Applies one of Debezium's records, whose UPDATE may have no old image. */
  void record(
      String table,
      List<String> key,
      boolean update,
      Map<String, String> before,
      Map<String, String> after) {
    if (after != null || before != null) {
      reshape(table, (after != null ? after : before).keySet());
    }
    Map<String, String> old = before;
    if (update && before == null) {
      old = new HashMap<>(after);
      old.keySet().retainAll(key);
    }
    change(table, key, old, after);
  }

  List<Map<String, String>> rows(String table) {
    return tables.getOrDefault(table, Map.of()).values().stream().flatMap(Deque::stream).toList();
  }

  void truncate(String table) {
    tables.remove(table);
  }

  /** Gives the rows a record's columns, for an output that has no schema changes. */
  private void reshape(String table, Set<String> columns) {
    List<Map<String, String>> rows = rows(table);
    if (!rows.isEmpty() && !rows.get(0).keySet().equals(columns)) {
      for (Map<String, String> row : rows) {
        row.keySet().retainAll(columns);
        columns.stream()
            .filter(name -> !row.containsKey(name))
            .forEach(name -> row.put(name, UNKNOWN));
      }
    }
  }

  private void remove(String table, List<String> key, Map<String, String> before) {
    Map<String, String> held = rowsWith(table, key, before).poll();
    if (held == null) {
      madeUp.add("%s: a change of %s, which the sink lacks".formatted(table, keyOf(key, before)));
      return;
    }
    before.forEach(
        (column, value) -> {
          if (!UNKNOWN.equals(held.get(column)) && !Cell.same(held.get(column), value)) {
            madeUp.add(
                "%s.%s: the old image has %s for %s"
                    .formatted(table, column, Cell.show(value), Cell.show(held.get(column))));
          }
        });
  }

  private Deque<Map<String, String>> rowsWith(
      String table, List<String> key, Map<String, String> row) {
    return tables
        .computeIfAbsent(table, name -> new LinkedHashMap<>())
        .computeIfAbsent(keyOf(key, row), same -> new ArrayDeque<>(1));
  }

  private static List<String> keyOf(List<String> key, Map<String, String> row) {
    return (key.isEmpty() ? new TreeSet<>(row.keySet()) : key).stream().map(row::get).toList();
  }
}
