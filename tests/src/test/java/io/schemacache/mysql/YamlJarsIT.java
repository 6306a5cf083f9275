package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.Jars;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.factories.Factory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that bring their jars to a session cluster: the right ones, and each kind of wrong one. */
class YamlJarsIT {
  @TempDir static Path folder;
  private static Rig rig;

  @BeforeAll
  static void start() throws Exception {
    rig = new Rig(Shared.mysql(MySqlServer.gtids()));
    rig.server.execute(Sql.database("fixed", 3));
  }

  @Test
  void aSavepointRestoresWithTheOtherSourceAndBack() throws Exception {
    rig.server.execute(Sql.database("moved", 10));
    Pipeline stock = rig.pipeline(false, "moved");
    Pipeline moving = rig.pipeline(false, "moved");
    try (Job uninterrupted = stock.start()) {
      stock.awaitChanges(uninterrupted, 10);
      String savepoint;
      try (Job first = moving.start()) {
        moving.awaitChanges(first, 10);
        rig.server.execute(Sql.insert("moved", 11, 20));
        moving.awaitChanges(first, 20);
        savepoint = first.stopWithSavepoint(folder);
      }
      rig.server.execute("UPDATE moved.t SET n = 0");
      try (Job second = moving.cached(true).restore(savepoint)) {
        moving.awaitChanges(second, 40);
        assertThat(second.total("fastPathCount")).isEqualTo(20);
        rig.server.execute("UPDATE moved.t SET n = 1");
        moving.awaitChanges(second, 60);
        PlanMetrics.assertServed(second, 20);
        savepoint = second.stopWithSavepoint(folder);
      }
      rig.server.execute("DELETE FROM moved.t WHERE id <= 5");
      try (Job third = moving.cached(false).restore(savepoint)) {
        moving.awaitChanges(third, 65);
      }
      stock.awaitChanges(uninterrupted, 65);
    }
    assertThat(Events.describe(moving.recording.changes(), 10))
        .hasSize(65)
        .isEqualTo(Events.describe(stock.recording.changes(), 10));
  }

  @Test
  void aForgottenJarFlagIsNamedUnlessTheReleaseLetsUsAddTheJar() throws Exception {
    if (Release.atLeast("3.6")) {
      Pipeline pipeline = rig.pipeline(true, "fixed").jars();
      try (Job job = pipeline.start()) {
        pipeline.awaitChanges(job, 3);
      }
      return;
    }
    assertThatThrownBy(() -> rig.pipeline(true, "fixed").jars().start())
        .hasStackTraceContaining(
            "Submit the pipeline with --jar <path>/flink-cdc-pipeline-connector-mysql-<version>.jar");
  }

  @Test
  void thePlainJarIsRefusedInFavourOfTheShadedOne() {
    assertThatThrownBy(
            () -> rig.pipeline(true, "fixed").lib(MySqlJars.PLAIN, MySqlJars.OFFICIAL).start())
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("Use schema-cache-mysql-<version>-shaded.jar");
  }

  /** The older jar is today's, with another version and without the classes that 0.2.0 lacked. */
  @ParameterizedTest
  @CsvSource({"mysql-adapter, true", "mysql-adapter, false", "postgres-adapter, true"})
  void jarsOfTwoVersionsAreBothNamedAndLeaveAStockJobAlone(String module, boolean olderFirst)
      throws Exception {
    Path older =
        Files.copy(
            Project.jar(module, "-shaded"),
            Files.createTempDirectory(folder, "lib").resolve("older.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(older);
        Stream<Path> files = Files.walk(zip.getPath("/"))) {
      for (Path file : files.toList()) {
        if (file.toString().matches(".*/Version(s|Guard)[.]class")) {
          Files.delete(file);
        }
      }
      Files.writeString(
          zip.getPath("META-INF/maven/io.schemacache/schema-cache-core/pom.properties"),
          "version=0.2.0");
      Path services = zip.getPath("META-INF/services", Factory.class.getName());
      Files.writeString(services, Files.readString(services).replaceAll(".*Guard", ""));
    }
    Path[] lib =
        olderFirst
            ? new Path[] {older, MySqlJars.SHADED, MySqlJars.OFFICIAL}
            : new Path[] {MySqlJars.SHADED, older, MySqlJars.OFFICIAL};
    List<Throwable> thrown = new ArrayList<>();
    String printed =
        Logs.all(
            () -> thrown.add(catchThrowable(() -> rig.pipeline(true, "fixed").lib(lib).start())));
    assertThat(thrown).doesNotContainNull();
    assertThat(printed + thrown)
        .contains(
            "older.jar (0.2.0)", MySqlJars.SHADED.getFileName() + " (" + Project.version() + ")");
    Pipeline stock = rig.pipeline(false, "fixed").lib(lib);
    try (Job job = stock.start()) {
      stock.awaitChanges(job, 3);
    }
  }

  @Test
  void aMissingConnectorIsNamed() {
    assertThatThrownBy(() -> rig.pipeline(true, "fixed").lib(MySqlJars.SHADED).start())
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("flink-cdc-pipeline-connector-mysql-<version>.jar");
  }

  @Test
  void evenTheWrongJarLeavesAStockJobAlone() throws Exception {
    Pipeline pipeline =
        rig.pipeline(false, "fixed").lib(MySqlJars.PLAIN, MySqlJars.OFFICIAL).jars();
    try (Job job = pipeline.start()) {
      pipeline.awaitChanges(job, 3);
      assertThat(job.metric("fastPathEnabled")).isEmpty();
    }
  }

  /** The official jar, with a private field renamed in its class's constant pool. */
  @ParameterizedTest
  @CsvSource({
    "com/github/shyiko/mysql/binlog/io/ByteArrayInputStream, blockLength",
    "io/debezium/relational/TableSchema, valueGenerator",
    "org/apache/flink/cdc/connectors/shaded/org/apache/kafka/connect/data/Struct, values"
  })
  void aReleaseWithNoPlaceForThePlansGivesOneWarning(String owner, String field) throws Exception {
    Path jar = Jars.withRenamedMember(MySqlJars.OFFICIAL, folder, owner, field);
    // The row encoder needs a struct's values too.
    long fastPath = field.equals("values") ? 0 : 1;
    assertThat(
            YamlBinlogIT.runWithoutPlans(
                rig,
                "no_" + field.toLowerCase(Locale.ROOT),
                fastPath,
                pipeline -> pipeline.connector(jar)))
        .filteredOn(line -> !line.contains("fast path is"))
        .singleElement()
        .asString()
        .contains("WARN", "no place", fastPath == 1 ? field : "StructValues");
  }
}
