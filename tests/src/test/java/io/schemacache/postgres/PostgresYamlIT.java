package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.Jars;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.SideBySide;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only the official connector and the CLI can show. */
class PostgresYamlIT extends OnPostgres {
  private final Path connector = Distribution.connectorOf("postgres");

  @Test
  @Tag("not-YAML-3.6.0") // There our factory adds the jar itself.
  void aForgottenJarFlagIsNamedAlsoWhenAnotherConnectorIsThere() throws Exception {
    rig.create("forgot", "");
    Path other = Distribution.connectorOf("mysql");
    for (Path[] named : List.of(new Path[0], new Path[] {other})) {
      Pipeline pipeline =
          rig.pipeline(true)
              .lib(Project.jar("postgres-adapter", "-shaded"), connector, other)
              .jars(named);
      assertThatThrownBy(pipeline::start)
          .hasStackTraceContaining(
              "--jar <path>/flink-cdc-pipeline-connector-postgres-<version>.jar");
    }
  }

  @Test
  void anOptionOfMySqlAloneIsRefused() {
    assertThatThrownBy(rig.pipeline(true).set("schema-cache.binlog.enabled", "false")::start)
        .hasMessageStartingWith("Unknown option 'schema-cache.binlog.enabled'");
  }

  /** The official jar, with a private field renamed in its class's constant pool. */
  @ParameterizedTest
  @CsvSource({
    "io/debezium/connector/postgresql/connection/pgoutput/PgOutputMessageDecoder, decoderContext, pgoutput",
    "io/debezium/connector/postgresql/TypeRegistry, oidToType, catalog"
  })
  void aReleaseWithNoPlaceForAPartRunsAsStockThere(String owner, String field, String part)
      throws Exception {
    rig.create("no_" + part, "CREATE TABLE t (id int PRIMARY KEY)" + postgres.wholeRows("t"));
    Path jar = Jars.withRenamedMember(connector, rig.folder, owner, field);
    List<String> log =
        Logs.of(
            () -> {
              try (SideBySide both = rig.sideBySide(pipeline -> pipeline.connector(jar))) {
                both.sync();
                postgres.execute("INSERT INTO t VALUES (1)");
                assertThat(both.assertSame()).isEmpty();
                assertThat(both.cached.job().metric(part + ".enabled")).containsExactly(0L);
              }
            });
    // A fix needs the decoder too, and others need that fix. The JobManager reads the catalog too,
    // and has its own log.
    assertThat(log)
        .filteredOn(line -> line.contains("WARN"))
        .doesNotHaveDuplicates()
        .allMatch(line -> line.contains("no place"))
        .filteredOn(line -> line.contains(field))
        .hasSize(2);
  }

  /** Each jar's Java API needs no other of ours, and knows only its own database. */
  @ParameterizedTest
  @CsvSource({"postgres, fast path on", "mysql, fast path off: UNKNOWN_INFERENCE"})
  void itsOwnAdapterGivesTheOfficialDeserializerTheFastPath(String adapter, String state)
      throws Exception {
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
      assertThat(decorator.getMethod("stats").invoke(wrapped).toString()).endsWith(state);
    }
  }
}
