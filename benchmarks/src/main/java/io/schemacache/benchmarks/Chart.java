package io.schemacache.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Draws the speed-ups in the performance page's table of times. */
public final class Chart {
  private static final Path PAGE = Path.of("docs/performance.md");
  private static final Path CHART = Path.of("docs/speed-up.svg");
  private static final Pattern ROW =
      Pattern.compile(
          "\\| ([^|]+) \\| ([\\d.]+) \\| ([\\d.]+) \\| [\\d.]+ \\| [\\d.]+ \\| ([\\d.]+)× \\|.*");
  private static final int LEFT = 215;
  private static final int WIDTH = 480;
  private static final int TOP = 56;
  private static final int STEP = 30;

  private record Bars(String title, double typeOnly, String cached) {}

  private Chart() {}

  public static void main(String[] args) throws IOException {
    List<Bars> rows =
        Files.readAllLines(PAGE).stream()
            .map(ROW::matcher)
            .filter(Matcher::matches)
            .map(
                row ->
                    new Bars(
                        row.group(1),
                        Double.parseDouble(row.group(2)) / Double.parseDouble(row.group(3)),
                        row.group(4)))
            .toList();
    double scale =
        WIDTH
            / rows.stream()
                .mapToDouble(row -> Double.parseDouble(row.cached()))
                .max()
                .orElseThrow(() -> new IllegalStateException(PAGE + " has no table of times"));
    StringBuilder svg =
        new StringBuilder(
            """
        <svg xmlns="http://www.w3.org/2000/svg" width="760" height="%d" font-family="sans-serif" font-size="12">
        <rect width="100%%" height="100%%" fill="#fff"/>
        <text x="12" y="22" font-size="15" font-weight="bold">Deserializer speed-up over stock (1× is no gain)</text>
        <rect x="215" y="33" width="10" height="10" fill="#1f6fb2"/><text x="230" y="42">Schema Cache</text>
        <rect x="335" y="33" width="10" height="10" fill="#aaa"/><text x="350" y="42">Row type cached alone</text>
        """
                .formatted(TOP + STEP * rows.size() + 4));
    for (int i = 0; i < rows.size(); i++) {
      Bars row = rows.get(i);
      int y = TOP + STEP * i;
      double length = Double.parseDouble(row.cached()) * scale;
      svg.append(
          String.format(
              Locale.ROOT,
              """
          <text x="%d" y="%d" text-anchor="end">%s</text>
          <rect x="%d" y="%d" width="%.1f" height="14" fill="#1f6fb2"/><text x="%.1f" y="%d">%s×</text>
          <rect x="%d" y="%d" width="%.1f" height="7" fill="#aaa"/>
          """,
              LEFT - 8,
              y + 15,
              row.title(),
              LEFT,
              y,
              length,
              LEFT + length + 5,
              y + 11,
              row.cached(),
              LEFT,
              y + 15,
              row.typeOnly() * scale));
    }
    Files.writeString(CHART, svg.append("</svg>\n"));
    System.out.println("Wrote " + CHART);
  }
}
