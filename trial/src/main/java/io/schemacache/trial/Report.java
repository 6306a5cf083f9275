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
    /** Zero if this is judged by the table's schema. */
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

    /** Whether a fix gave it changes that the stock source lacks. */
    final boolean corrected;

    final List<Slow> slow = new ArrayList<>();

    Table(
        String name,
        Result.Table stock,
        Result.Table expected,
        Result.Table ours,
        @Nullable String slowColumn) {
      this.name = name;
      this.changes = Math.max(expected.changes, ours.changes);
      this.fast = ours.fast;
      this.identical = Arrays.equals(expected.digest, ours.digest);
      this.corrected = expected.changes > stock.changes;
      ours.slow.forEach(
          (reason, details) ->
              details.forEach(
                  (detail, count) ->
                      slow.add(new Slow(count, HandOverReason.valueOf(reason), detail))));
      if (changes == 0 && slowColumn != null) {
        slow.add(new Slow(0, HandOverReason.UNSUPPORTED_COLUMN, "column " + slowColumn));
      }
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

  /** Compares with a reading that had the fixes alone, if they gave some table more changes. */
  static Report corrected(Survey survey, Result stock, Result fixed, Result ours) {
    Report report = new Report(survey, stock, fixed, ours, null);
    return report.tables.stream().anyMatch(table -> table.corrected)
        ? report
        : of(survey, stock, ours);
  }

  /** Returns a report that compares nothing, and judges every table by its schema. */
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
              ours.tables.getOrDefault(name, none),
              survey.slowColumns.get(name)));
    }
    this.hazards = survey.hazards;
    this.changes = stock.changes;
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
            ? "Corrected: the fixes give changes that the stock source lacks. With them, all %,d changes are the same as stock's code makes, byte for byte. %s"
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
