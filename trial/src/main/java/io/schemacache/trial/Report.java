package io.schemacache.trial;

import io.schemacache.HandOverReason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a trial found. */
final class Report {
  /** Changes of one table that stock's code converts, for one reason. */
  static final class Slow {

    final long changes;

    final HandOverReason reason;
    final String detail;

    Slow(long changes, HandOverReason reason, String detail) {
      this.changes = changes;
      this.reason = reason;
      this.detail = detail;
    }
  }

  /** One table's line. */
  static final class Table {
    final String name;
    final long changes;
    final long fast;
    final boolean identical;

    /** Whether the fixes made its events differ from the stock source's. */
    final boolean corrected;

    /** The columns that the stock source declares or places wrongly. */
    final Set<String> correctedColumns;

    final List<Slow> slow = new ArrayList<>();

    Table(String name, Result.Table stock, Result.Table expected, Result.Table ours) {
      this.name = name;
      this.changes = Math.max(expected.changes, ours.changes);
      this.fast = ours.fast;
      this.identical = Arrays.equals(expected.digest, ours.digest);
      this.corrected = !Arrays.equals(expected.digest, stock.digest);
      this.correctedColumns = ours.correctedColumns;
      ours.slow.forEach(
          (reason, details) ->
              details.forEach(
                  (detail, count) ->
                      slow.add(new Slow(count, HandOverReason.valueOf(reason), detail))));
    }
  }

  final Verdict verdict;
  final String summary;
  final List<Table> tables = new ArrayList<>();
  final Map<Hazard, Set<String>> hazards;
  final long changes;
  final @Nullable Timing stockTiming;
  final @Nullable Timing cachedTiming;

  static Report of(Survey survey, Result stock, Result ours) {
    return new Report(survey, stock, stock, ours, null);
  }

  /** Compares with a reading that had the fixes alone, if they changed some table's events. */
  static Report corrected(Survey survey, Result stock, Result fixed, Result ours) {
    Report report = new Report(survey, stock, fixed, ours, null);
    return report.tables.stream().anyMatch(table -> table.corrected)
        ? report
        : of(survey, stock, ours);
  }

  /** Returns a report that compares nothing. */
  static Report without(Survey survey, String cause) {
    return new Report(survey, new Result(), new Result(), new Result(), cause);
  }

  private Report(
      Survey survey, Result stock, Result expected, Result ours, @Nullable String obstacle) {
    Set<String> names = new TreeSet<>(survey.tables.keySet());
    names.addAll(stock.tables.keySet());
    names.addAll(ours.tables.keySet());
    Result.Table none = new Result.Table();
    for (String name : names) {
      tables.add(
          new Table(
              name,
              stock.tables.getOrDefault(name, none),
              expected.tables.getOrDefault(name, none),
              ours.tables.getOrDefault(name, none)));
    }
    this.hazards = survey.hazards;
    this.changes = expected.changes;
    this.stockTiming = stock.timing;
    this.cachedTiming = ours.timing;
    String difference = difference(tables, expected, ours);
    this.verdict =
        obstacle != null
            ? Verdict.COULD_NOT_RUN
            : difference != null ? Verdict.DIFFERENT : Verdict.IDENTICAL;
    this.summary =
        obstacle != null
            ? "Could not run: " + obstacle
            : difference != null
                ? "DIFFERENT: " + difference + ". Do not deploy, and please report this."
                : agreement(ours);
  }

  /** Says what was compared, since a part that did not run has not been shown to be right. */
  private String agreement(Result ours) {
    return String.format(
        Locale.ROOT,
        tables.stream().anyMatch(table -> table.corrected)
            ? "Corrected: the fixes give changes or values that the stock source does not. With them, all %,d changes are the same with and without the speed-ups, byte for byte. %s"
            : "Identical: all %,d changes are the same, byte for byte. %s",
        changes,
        String.format(
            Locale.ROOT,
            "The log's plans %s, and the fast path converted %,d of the changes. No snapshot or restore was tried.",
            ours.decoded == 0 ? "did not run" : "ran",
            tables.stream().mapToLong(table -> table.fast).sum()));
  }

  private static @Nullable String difference(List<Table> tables, Result stock, Result ours) {
    long differing = tables.stream().filter(table -> !table.identical).count();
    if (ours.failure != null) {
      return "Schema Cache stopped after "
          + ours.changes
          + " changes, where the stock source went on: "
          + ours.failure;
    }
    if (differing > 0) {
      return "the events of "
          + differing
          + (differing == 1 ? " table" : " tables")
          + " are not the stock source's";
    }
    if (stock.order != ours.order) {
      return "the tables' events came in another order";
    }
    return ours.mismatches == 0
        ? null
        : "Schema Cache's own check found a difference, and went on with stock's code";
  }
}
