package io.schemacache.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.stefanbirkner.systemlambda.SystemLambda;
import example.CsvHeaders;
import io.schemacache.HandOverReason;
import io.schemacache.internal.fix.CommonFix;
import io.schemacache.internal.fix.Fix;
import io.schemacache.mysql.CachedMySqlSourceFactory;
import io.schemacache.mysql.fix.MySqlFix;
import io.schemacache.pipeline.stage.PipelineFix;
import io.schemacache.postgres.CachedPostgresSourceFactory;
import io.schemacache.postgres.fix.PostgresFix;
import io.schemacache.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ties what the manual tells users to type to code that the build compiles and runs. */
class DocsTest {
  @ParameterizedTest
  @CsvSource({"consumer-plain, 0", "consumer-shaded, 1"})
  void aConsumerProjectUsesTheDocumentedDependency(String project, int dependency) {
    assertThat(Project.read("tests/consumers/" + project + "/pom.xml"))
        .containsIgnoringWhitespaces(blocks("docs/connectors.md", "xml").get(dependency));
  }

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/connectors.md", "docs/cache.md"})
  void everyJavaExampleIsPartOfAProgramThatIsRun(String page) {
    String programs =
        Stream.of(
                "src/test/java/example/ShopJob",
                "src/test/java/example/JsonJob",
                "src/test/java/example/CsvHeaders",
                "consumers/consumer-plain/src/main/java/example/Adoption",
                "consumers/consumer-shaded/src/main/java/example/Adoption")
            .map(program -> Project.read("tests/" + program + ".java"))
            .collect(Collectors.joining());

    assertThat(blocks(page, "java"))
        .isNotEmpty()
        .allSatisfy(block -> assertThat(programs).containsIgnoringWhitespaces(block));
  }

  @Test
  void theWholePomIsTheOneThatIsRun() {
    assertThat(blocks("docs/connectors.md", "xml").get(2).strip())
        .isEqualTo(Project.read("docs/examples/pom.xml").strip());
  }

  @Test
  void theSqlExampleIsTheScriptThatIsRun() {
    assertThat(blocks("docs/sql.md", "sql").get(0).strip())
        .isEqualTo(Project.read("docs/examples/orders.sql").strip());
  }

  @Test
  void theCachesExamplePrintsWhatTheManualSays() throws Exception {
    assertThat(SystemLambda.tapSystemOut(() -> CsvHeaders.main(new String[0])))
        .isEqualTo(blocks("docs/cache.md", "text").get(0).stripLeading());
  }

  @Test
  void everyOptionAndHandOverReasonIsDocumented() {
    assertThat(Project.read("docs/yaml.md"))
        .contains(
            Stream.of(new CachedMySqlSourceFactory(), new CachedPostgresSourceFactory())
                .flatMap(factory -> factory.optionalOptions().stream())
                .map(
                    option ->
                        "| `"
                            + option.key()
                            + "` | "
                            + (option.hasDefaultValue()
                                ? "`" + option.defaultValue() + "`"
                                : "unset"))
                .toList());
    assertThat(Project.read("docs/guarantees.md"))
        .contains(
            Stream.of(HandOverReason.values()).map(reason -> "| `" + reason + "` |").toList());
  }

  @Test
  void eachFixHasOneNameInTheManualAndInATest() throws IOException {
    List<String> names =
        Stream.<Fix[]>of(
                CommonFix.values(), MySqlFix.values(), PostgresFix.values(), PipelineFix.values())
            .flatMap(Stream::of)
            .map(Fix::id)
            .toList();
    StringBuilder tests = new StringBuilder();
    try (Stream<Path> files = Files.walk(Path.of("src/test"))) {
      files
          .filter(file -> file.toString().matches(".*\\.(java|sql)"))
          .forEach(file -> tests.append(Project.read("tests/" + file)));
    }

    assertThat(
            Pattern.compile("(?m)\\| `([a-z-]+)` \\|$")
                .matcher(Project.read("docs/fixes.md"))
                .results()
                .map(row -> row.group(1))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(names);
    assertThat(names)
        .allMatch(
            name ->
                tests.indexOf("@Tag(\"" + name + "\")") >= 0
                    || tests.indexOf("-- @fix " + name + "\n") >= 0);
  }

  private static List<String> blocks(String page, String language) {
    return Pattern.compile("(?s)```" + language + "(.*?)```")
        .matcher(Project.read(page))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
