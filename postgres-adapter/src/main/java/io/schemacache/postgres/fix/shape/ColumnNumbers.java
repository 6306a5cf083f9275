package io.schemacache.postgres.fix.shape;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * Finds the numbers of a relation's columns, which tell a rename from a drop and an add.
 *
 * <p>The relation is of some time between the columns that were known before and today's catalog.
 * Its columns are in the order of their numbers, and it has every known column that still exists.
 * That settles all but the columns that have been dropped by today. Among the orders that remain,
 * this takes the one with the fewest coincidences.
 */
final class ColumnNumbers {
  private static final int NEVER = Integer.MAX_VALUE / 4;

  // What a guess costs.
  private static final int OTHER_TYPE = 1;
  private static final int GONE_EARLY = 1;
  private static final int STILL_THERE = 2;
  private static final int NEVER_SEEN = 3;
  private static final int PASSING_NAME = 4;

  private final NavigableMap<Integer, Attribute> known = new TreeMap<>();
  private final OptionalInt horizon;

  /** Takes the newest transaction that the relation's time has seen, or nothing for today. */
  private ColumnNumbers(List<Attribute> known, OptionalInt horizon) {
    known.forEach(column -> this.known.put(column.number, column));
    this.horizon = horizon;
  }

  /**
   * Returns the columns with their numbers, or nothing if they cannot have followed from the known
   * ones.
   */
  static Optional<List<Attribute>> of(
      List<Attribute> columns,
      List<Attribute> known,
      Collection<Attribute> catalog,
      OptionalInt horizon) {
    return new ColumnNumbers(known, horizon).align(columns, new ArrayList<>(catalog));
  }

  private Optional<List<Attribute>> align(List<Attribute> columns, List<Attribute> catalog) {
    // The cost of placing the columns from one on among the catalog's from one on, with `skipped`
    // of those left out so far.
    int spare = catalog.size() - columns.size();
    if (spare < 0) {
      return Optional.empty();
    }
    int[][] costs = new int[columns.size() + 1][spare + 2];
    for (int placed = columns.size(); placed >= 0; placed--) {
      costs[placed][spare + 1] = NEVER;
      for (int skipped = spare; skipped >= 0; skipped--) {
        costs[placed][skipped] =
            placed + skipped == catalog.size()
                ? 0
                : Math.min(
                    NEVER,
                    Math.min(
                        skipping(catalog.get(placed + skipped), placed == columns.size())
                            + costs[placed][skipped + 1],
                        placed == columns.size()
                            ? NEVER
                            : placing(columns.get(placed), catalog.get(placed + skipped))
                                + costs[placed + 1][skipped]));
      }
    }
    if (costs[0][0] >= NEVER) {
      return Optional.empty();
    }
    List<Attribute> numbered = new ArrayList<>();
    for (int skipped = 0; numbered.size() < columns.size(); ) {
      int placed = numbered.size();
      if (costs[placed][skipped]
          == placing(columns.get(placed), catalog.get(placed + skipped))
              + costs[placed + 1][skipped]) {
        numbered.add(columns.get(placed).as(catalog.get(placed + skipped)));
      } else {
        skipped++;
      }
    }
    return Optional.of(numbered);
  }

  /**
   * Takes whether the relation has no later column, so that this one may not have been added yet.
   */
  private int skipping(Attribute today, boolean isLast) {
    if (!known.containsKey(today.number)) {
      return today.required && !isLast ? NEVER : 0;
    }
    return today.required ? NEVER : today.dropped && today.wasChangedBy(horizon) ? 0 : GONE_EARLY;
  }

  private int placing(Attribute column, Attribute today) {
    Attribute before = known.get(today.number);
    if (before == null && today.dropped) {
      return known.higherKey(today.number) != null
          ? NEVER
          : NEVER_SEEN + (today.wasChangedBy(horizon) ? STILL_THERE : 0);
    }
    boolean namedAsBefore = before != null && before.name.equals(column.name);
    if (before != null
        && !namedAsBefore
        && before.name.equals(today.name)
        && !today.wasChangedBy(horizon)) {
      return NEVER; // The relation is older than the name that is known.
    }
    return (namedAsBefore || column.name.equals(today.name) ? 0 : PASSING_NAME)
        + (column.type == 0
                || column.type == today.type
                || (before != null && column.type == before.type)
            ? 0
            : OTHER_TYPE)
        + (today.dropped && today.wasChangedBy(horizon) ? STILL_THERE : 0);
  }
}
