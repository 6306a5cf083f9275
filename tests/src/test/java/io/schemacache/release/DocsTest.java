package io.schemacache.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.HandOverReason;
import io.schemacache.mysql.CachedMySqlSourceFactory;
import io.schemacache.postgres.CachedPostgresSourceFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Ties what the docs tell users to type to what the consumer projects and the factory really take.
 */
class DocsTest {
  @ParameterizedTest
  @CsvSource({"consumer-plain, 0", "consumer-shaded, 1"})
  void aConsumerProjectUsesTheDocumentedDependencyAndTheReadmesSnippet(
      String project, int dependency) throws IOException {
    Path folder = Path.of("consumers", project);
    assertThat(Files.readString(folder.resolve("pom.xml")))
        .containsIgnoringWhitespaces(blocks("docs/connectors.md", "xml").get(dependency));
    assertThat(Files.readString(folder.resolve("src/main/java/example/Adoption.java")))
        .containsIgnoringWhitespaces(blocks("README.md", "java").get(0));
  }

  @Test
  void theWholeExamplesAreCodeThatIsCompiled() throws IOException {
    assertThat(Files.readString(Path.of("src/test/java/example/ShopJob.java")))
        .isEqualToIgnoringWhitespace(
            "package example;" + blocks("docs/connectors.md", "java").get(0));
    assertThat(
            Files.readString(
                Path.of("consumers/consumer-plain/src/main/java/example/Adoption.java")))
        .containsIgnoringWhitespaces(blocks("README.md", "java").get(1));
  }

  @Test
  void everyOptionAndHandOverReasonIsDocumented() throws IOException {
    assertThat(Files.readString(Path.of("../docs/yaml.md")))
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
    assertThat(Files.readString(Path.of("../docs/guarantees.md")))
        .contains(
            Stream.of(HandOverReason.values()).map(reason -> "| `" + reason + "` |").toList());
  }

  private static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "(.*?)```")
        .matcher(Files.readString(Path.of("..", page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
