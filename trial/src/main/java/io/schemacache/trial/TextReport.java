package io.schemacache.trial;

import java.util.Formatter;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** A {@link Report} for people, with the verdict last. */
final class TextReport {
  private static final int PLACES_NAMED = 5;

  private final Formatter out = new Formatter(Locale.ROOT);

  private TextReport() {}

  static String of(Report report) {
    TextReport text = new TextReport();
    text.tables(report);
    if (report.verdict != Verdict.COULD_NOT_RUN) {
      text.speed(report);
    }
    if (!report.hazards.isEmpty()) {
      text.out.format("%nWhat to know about these tables and settings:%n");
    }
    report.hazards.forEach(
        (hazard, places) -> text.out.format("  - %s%s%n", hazard.text, list(places)));
    return text.out.format("%n%s%n", report.summary).toString();
  }

  private void tables(Report report) {
    String row =
        "%-"
            + report.tables.stream().mapToInt(table -> table.name.length()).reduce(5, Math::max)
            + "s  %11s  %-9s  %s%n";
    out.format("%n" + row, "Table", "Changes", "Events", "Fast");
    for (Report.Table table : report.tables) {

      out.format(
          row,
          table.name,
          number(table.changes),
          !table.identical
              ? "DIFFERENT"
              : table.corrected ? "corrected" : table.changes == 0 ? "-" : "identical",
          table.changes == 0 ? "-" : table.fast == table.changes ? "all" : number(table.fast));
      if (!table.correctedColumns.isEmpty()) {
        out.format("  Corrected columns:%s%n", list(table.correctedColumns));
      }
      for (Report.Slow slow : table.slow) {
        out.format(
            "  %s at stock's speed: %s (%s). %s%n",
            number(slow.changes), slow.reason, slow.detail, slow.reason.remedy());
      }
    }
  }

  private void speed(Report report) {
    Timing stock = report.stockTiming;
    Timing cached = report.cachedTiming;
    if (report.changes < Timing.LEAST_CHANGES) {
      out.format(
          "%nThe sample is too small to time: that takes %,d changes.%n", Timing.LEAST_CHANGES);
    } else if (stock != null && cached != null) {
      out.format("%nSource        Rows/s  CPU/row  Source task  Log reader  The limit%n");
      speed("Stock", stock);
      speed("Schema Cache", cached);
      out.format(
          "That is %.1f times as fast, for the source alone: a sink or a transform may be slower than either.%n",
          (double) cached.rowsPerSecond() / stock.rowsPerSecond());
    }
  }

  private void speed(String source, Timing timing) {
    out.format(
        "%-12s %,7d %5d us %6d%% busy %5d%% busy  %s%n",
        source,
        timing.rowsPerSecond(),
        timing.cpuMicrosPerRow(),
        timing.taskBusyPercent(),
        timing.readerBusyPercent(),
        timing.limit());
  }

  private static String list(Set<String> places) {
    String more =
        places.size() > PLACES_NAMED ? ", and " + (places.size() - PLACES_NAMED) + " more" : "";
    return places.isEmpty()
        ? ""
        : places.stream().limit(PLACES_NAMED).collect(Collectors.joining(", ", " [", more + "]"));
  }

  private static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }
}
