package io.schemacache.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Project;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.apache.flink.cdc.common.factories.Factory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PackagingIT {
  @Test
  void theShadedJarHoldsOurModulesAndCaffeineAndNothingElse() throws IOException {
    Map<String, byte[]> jar = read("mysql-adapter", "-shaded");
    assertThat(jar.keySet())
        .allMatch(name -> name.startsWith("io/schemacache/") || name.startsWith("META-INF/"))
        .contains(
            "io/schemacache/SchemaInferenceCache.class",
            "io/schemacache/mysql/CachingDeserializer.class",
            "io/schemacache/shaded/caffeine/cache/Caffeine.class",
            "META-INF/services/" + Factory.class.getName());
    assertThat(new String(jar.get("META-INF/LICENSE"), UTF_8)).contains("Apache License");
    assertThat(new String(jar.get("META-INF/NOTICE"), UTF_8)).contains("Caffeine");
  }

  @Test
  void theTwoShadedJarsShareCoresPublicTypesAlone() throws IOException {
    assertThat(read("postgres-adapter", "-shaded").keySet())
        .contains("io/schemacache/SchemaInferenceCache.class", "io/schemacache/CacheStats.class")
        .allMatch(name -> name.matches("io/schemacache/(postgres/.*|[^/]*)|META-INF/.*"));
    assertThat(read("mysql-adapter", "-shaded").keySet())
        .noneMatch(name -> name.startsWith("io/schemacache/postgres/"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql-adapter", "postgres-adapter"})
  void aShadedJarRefersToKafkaOnlyByItsRelocatedName(String module) throws IOException {
    Pattern original = Pattern.compile("(?<!shaded[./])org[./]apache[./]kafka");
    read(module, "-shaded")
        .forEach(
            (name, bytes) -> {
              if (name.endsWith(".class")) {
                assertThat(original.matcher(new String(bytes, StandardCharsets.ISO_8859_1)).find())
                    .as(name)
                    .isFalse();
              }
            });
  }

  @ParameterizedTest
  @CsvSource({
    "core,''",
    "mysql-adapter,''",
    "mysql-adapter,-shaded",
    "postgres-adapter,''",
    "postgres-adapter,-shaded"
  })
  void everyJarNamesItsVersionAndHoldsJava8Bytecode(String module, String classifier)
      throws IOException {
    assertThat(new String(read(module, classifier).get("META-INF/MANIFEST.MF"), UTF_8))
        .contains("Implementation-Version: " + Project.version());
    assertThat(
            read(module, classifier).entrySet().stream()
                .filter(entry -> entry.getKey().endsWith(".class"))
                .map(entry -> entry.getValue()[7])
                .distinct())
        .containsExactly((byte) 52);
  }

  private static Map<String, byte[]> read(String module, String classifier) throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    try (JarFile jar = new JarFile(Project.jar(module, classifier).toFile())) {
      for (JarEntry entry : jar.stream().filter(entry -> !entry.isDirectory()).toList()) {
        files.put(entry.getName(), jar.getInputStream(entry).readAllBytes());
      }
    }
    return files;
  }
}
