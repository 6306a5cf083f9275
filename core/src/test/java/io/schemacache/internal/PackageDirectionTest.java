package io.schemacache.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

class PackageDirectionTest {
  private static final Pattern USE =
      Pattern.compile(
          "io\\.schemacache\\.internal\\.(\\w+)\\S* +-> +io\\.schemacache\\.internal\\.(\\w+)");

  /** A package may use those of a lower level. */
  private static final Map<String, Integer> LEVELS =
      Map.ofEntries(
          Map.entry("source", 6),
          Map.entry("reread", 5),
          Map.entry("declared", 4),
          Map.entry("output", 3),
          Map.entry("log", 3),
          Map.entry("fix", 3),
          Map.entry("plan", 2),
          Map.entry("row", 2),
          Map.entry("runtime", 1),
          Map.entry("cache", 0),
          Map.entry("reflect", 0));

  @Test
  void plansAndRowsKnowNothingOfDebezium() {
    StringWriter printed = new StringWriter();
    PrintWriter out = new PrintWriter(printed);
    ToolProvider.findFirst("jdeps")
        .orElseThrow()
        .run(out, out, "-verbose:package", "target/classes");

    assertThat(
            printed
                .toString()
                .lines()
                .filter(line -> line.matches(" *io\\.schemacache\\.internal\\.(plan|row) .*")))
        .isNotEmpty()
        .noneMatch(line -> line.matches(".*(debezium|kafka|connector).*"));
  }

  @Test
  void eachPackageUsesOnlyThoseBelowIt() {
    StringWriter printed = new StringWriter();
    PrintWriter out = new PrintWriter(printed);
    ToolProvider.findFirst("jdeps")
        .orElseThrow()
        .run(out, out, "-verbose:package", "target/classes");

    List<MatchResult> uses =
        USE.matcher(printed.toString())
            .results()
            .filter(use -> !use.group(1).equals(use.group(2)))
            .toList();

    assertThat(uses)
        .isNotEmpty()
        .allSatisfy(
            use ->
                assertThat(LEVELS.get(use.group(1)))
                    .as(use.group())
                    .isGreaterThan(LEVELS.get(use.group(2))));
  }
}
