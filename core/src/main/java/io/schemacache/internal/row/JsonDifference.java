package io.schemacache.internal.row;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;

/** Finds the column in which two JSON texts differ. */
public final class JsonDifference {
  private JsonDifference() {}

  /** Names the last of these columns whose key comes before the texts' first difference. */
  public static String column(String one, String other, List<String> columns) {
    int alike = 0;
    while (alike < Math.min(one.length(), other.length())
        && one.charAt(alike) == other.charAt(alike)) {
      alike++;
    }
    String start = one.substring(0, alike);
    ToIntFunction<String> place = name -> start.lastIndexOf('"' + name + "\":");
    return columns.stream()
        .filter(name -> place.applyAsInt(name) >= 0)
        .max(Comparator.comparingInt(place))
        .map(name -> "column " + name)
        .orElse("outside the columns");
  }
}
