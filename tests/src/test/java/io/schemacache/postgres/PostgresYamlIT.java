package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.testkit.Cli;
import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.Project;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only the official connector and the CLI can show. */
class PostgresYamlIT extends OnPostgres {
  private final Path connector = Distribution.connectorOf("postgres");
  private final List<Path> lib = PostgresRig.lib();

  @Test
  void aForgottenJarFlagIsNamedAlsoWhenAnotherConnectorIsThere() throws Exception {
    rig.create("forgot", "");
    String yaml = rig.pipeline(true, "forgot").yaml();
    for (List<String> flags :
        List.of(
            List.<String>of(), List.of("--jar", Distribution.connectorOf("mysql").toString()))) {
      assertThatThrownBy(() -> Cli.run(rig.cluster.clientSettings(), rig.folder, yaml, lib, flags))
          .hasStackTraceContaining(
              "--jar <path>/flink-cdc-pipeline-connector-postgres-<version>.jar");
    }
  }

  @Test
  void anOptionOfMySqlAloneIsRefused() {
    String yaml = rig.pipeline(true, "none").set("schema-cache.binlog.enabled", "false").yaml();
    assertThatThrownBy(
            () -> Cli.run(rig.cluster.clientSettings(), rig.folder, yaml, lib, List.of()))
        .hasMessageStartingWith("Unknown option 'schema-cache.binlog.enabled'");
  }

  /** Either jar's Java API needs no other of ours. */
  @ParameterizedTest
  @ValueSource(strings = {"mysql", "postgres"})
  void wrapGivesTheOfficialDeserializerTheFastPath(String adapter) throws Exception {
    URL[] jars = {
      Project.jar(adapter + "-adapter", "-shaded").toUri().toURL(), connector.toUri().toURL()
    };
    try (URLClassLoader loader = new URLClassLoader(jars, getClass().getClassLoader())) {
      Class<?> mode = loader.loadClass("org.apache.flink.cdc.debezium.table.DebeziumChangelogMode");
      Object official =
          loader
              .loadClass(
                  "org.apache.flink.cdc.connectors.postgres.source.PostgresEventDeserializer")
              .getConstructor(mode)
              .newInstance(mode.getField("ALL").get(null));
      Class<?> decorator = loader.loadClass("io.schemacache." + adapter + ".CachingDeserializer");
      Object wrapped =
          decorator.getMethod("wrap", official.getClass().getSuperclass()).invoke(null, official);
      assertThat(decorator.getMethod("stats").invoke(wrapped).toString()).endsWith("fast path on");
    }
  }
}
