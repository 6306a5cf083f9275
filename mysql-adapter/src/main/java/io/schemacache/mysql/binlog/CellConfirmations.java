package io.schemacache.mysql.binlog;

import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The ways of reading a cell, and the kinds of event, for which stock has given what we give. They
 * are few and shared by all tables, so comparisons soon end, however many shapes there are. For the
 * binlog thread.
 */
final class CellConfirmations {
  private final BitSet ways = new BitSet();
  private final Set<RowsEvent> events = EnumSet.noneOf(RowsEvent.class);

  /** The ways of the current event that are not confirmed. */
  private final Set<Integer> untried = new HashSet<>();

  /**
   * Notes a column's first cell. One that reads as NULL, as a zero date does, says nothing of the
   * others.
   */
  void meet(CellPlan plan, int column, @Nullable Object value) {
    int way = 2 * plan.wayOf(column) + (value == null ? 1 : 0);
    if (!ways.get(way)) {
      untried.add(way);
    }
    if (value == null) {
      plan.kinds[column] = null;
    }
  }

  boolean cover(RowsEvent kind) {
    return untried.isEmpty() && events.contains(kind);
  }

  /** Notes that stock made the same of the current event. */
  void confirm(RowsEvent kind) {
    untried.forEach(ways::set);
    untried.clear();
    events.add(kind);
  }

  /** Undoes the planning for an event that was not compared after all. */
  void abandon(CellPlan plan) {
    untried.clear();
    Arrays.fill(plan.kinds, null);
  }
}
