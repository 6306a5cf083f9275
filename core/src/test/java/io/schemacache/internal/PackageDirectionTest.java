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
      Map.of(
          "source",
          5,
          "declared",
          4,
          "output",
          3,
          "log",
          3,
          "fix",
          3,
          "plan",
          2,
          "row",
          2,
          "runtime",
          1,
          "cache",
          0,
          "reflect",
          0);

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
