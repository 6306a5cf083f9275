package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.testkit.Cli;
import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Recording;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * {@code postgres} and {@code postgres-cached}, with both of our jars and both connectors in lib.
 */
class PostgresYamlIT extends PostgresScenarios {
  private final Path connector = YamlRig.connector("postgres");
  private final List<Path> lib =
      List.of(
          YamlRig.SHADED, YamlRig.OFFICIAL, Project.jar("postgres-adapter", "-shaded"), connector);

  @Test
  void aForgottenJarFlagIsNamedAlsoWhenAnotherConnectorIsThere() throws Exception {
    postgres.execute("CREATE SCHEMA forgot; " + SideBySide.createMarks("forgot"));
    String yaml = yaml("postgres-cached", "forgot", "forgot", Recording.create());
    for (List<String> flags :
        List.of(List.<String>of(), List.of("--jar", YamlRig.OFFICIAL.toString()))) {
      assertThatThrownBy(() -> Cli.run(cluster.clientSettings(), folder, yaml, lib, flags))
          .hasStackTraceContaining(
              "--jar <path>/flink-cdc-pipeline-connector-postgres-<version>.jar");
    }
  }

  @Test
  void anOptionOfMySqlAloneIsRefused() {
    String yaml =
        yaml(
            "postgres-cached\n  schema-cache.binlog.enabled: false",
            "none",
            "none",
            Recording.create());
    assertThatThrownBy(() -> Cli.run(cluster.clientSettings(), folder, yaml, lib, List.of()))
        .hasMessageStartingWith("Unknown option 'schema-cache.binlog.enabled'");
  }

  /** The Java API is in the MySQL jar, and needs no other of ours. */
  @Test
  void wrapGivesTheOfficialDeserializerTheFastPath() throws Exception {
    URL[] jars = {YamlRig.SHADED.toUri().toURL(), connector.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(jars, getClass().getClassLoader())) {
      Class<?> mode = loader.loadClass("org.apache.flink.cdc.debezium.table.DebeziumChangelogMode");
      Object official =
          loader
              .loadClass(
                  "org.apache.flink.cdc.connectors.postgres.source.PostgresEventDeserializer")
              .getConstructor(mode)
              .newInstance(mode.getField("ALL").get(null));
      Class<?> decorator = loader.loadClass("io.schemacache.mysql.CachingDeserializer");
      Object wrapped =
          decorator.getMethod("wrap", official.getClass().getSuperclass()).invoke(null, official);
      assertThat(decorator.getMethod("stats").invoke(wrapped).toString()).endsWith("fast path on");
    }
  }

  /** The pipeline connector refuses a table with an array of enums. */
  @Override
  String arrayOfEnums() {
    return "varchar(9)[]";
  }

  @Override
  Job start(boolean cached, String schema, String slot, Recording recording, String savepoint)
      throws Exception {
    List<String> flags = new ArrayList<>(List.of("--jar", connector.toString()));
    if (savepoint != null) {
      flags.addAll(List.of("--from-savepoint", savepoint));
    }
    String yaml = yaml(cached ? "postgres-cached" : "postgres", schema, slot, recording);
    return cluster.submit(() -> Cli.run(cluster.clientSettings(), folder, yaml, lib, flags));
  }

  private String yaml(String type, String schema, String slot, Recording recording) {
    return Project.read("docs/examples/postgres.yaml")
        .replace("type: postgres-cached", "type: " + type)
        .replace("port: 5432", "port: " + postgres.port())
        .replace("shop.public.", "postgres." + schema + ".")
        .replace("slot.name: shop", "slot.name: " + slot)
        .replace("type: values", "type: recording\n  into: " + recording.name());
  }
}
