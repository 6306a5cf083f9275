package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.schemacache.mysql.YamlRig.Pipeline;
import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Project;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.factories.Factory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an operator meets: switching over and back, failures, and mistakes at submission. */
class YamlOperationsIT {
  @TempDir static Path folder;
  private static YamlRig rig;

  @BeforeAll
  static void start() throws Exception {
    rig = new YamlRig(folder);
    rig.mysql.execute(Sql.database("fixed", 3));
  }

  @AfterAll
  static void stop() throws IOException {
    if (rig != null) {
      rig.close();
    }
  }

  @Test
  void aSavepointRestoresWithTheOtherSourceAndBack() throws Exception {
    rig.mysql.execute(Sql.database("moved", 10));
    Pipeline stock = rig.pipeline("mysql", "moved");
    Pipeline moving = rig.pipeline("mysql", "moved");
    try (Job uninterrupted = stock.start()) {
      stock.awaitChanges(uninterrupted, 10);
      String savepoint;
      try (Job first = moving.start()) {
        moving.awaitChanges(first, 10);
        rig.mysql.execute(Sql.insert("moved", 11, 20));
        moving.awaitChanges(first, 20);
        savepoint = first.stopWithSavepoint(folder);
      }
      rig.mysql.execute("UPDATE moved.t SET n = 0");
      try (Job second = moving.type("mysql-cached").start("--from-savepoint", savepoint)) {
        moving.awaitChanges(second, 40);
        assertThat(second.total("fastPathCount")).isEqualTo(20);
        rig.mysql.execute("UPDATE moved.t SET n = 1");
        moving.awaitChanges(second, 60);
        PlanMetrics.assertServed(second, 20);
        savepoint = second.stopWithSavepoint(folder);
      }
      rig.mysql.execute("DELETE FROM moved.t WHERE id <= 5");
      try (Job third = moving.type("mysql").start("--from-savepoint", savepoint)) {
        moving.awaitChanges(third, 65);
      }
      stock.awaitChanges(uninterrupted, 65);
    }
    assertThat(Events.describe(moving.recording.changes(), 10))
        .hasSize(65)
        .isEqualTo(Events.describe(stock.recording.changes(), 10));
  }

  @Test
  void aTaskFailureRecoversFromACheckpoint() throws Exception {
    rig.mysql.execute(Sql.database("failing", 10));
    Pipeline stock = rig.pipeline("mysql", "failing");
    Pipeline cached = rig.pipeline("mysql-cached", "failing").restartable();
    try (Job stockJob = stock.start();
        Job cachedJob = cached.start()) {
      stock.awaitChanges(stockJob, 10);
      cached.awaitChanges(cachedJob, 10);
      rig.mysql.execute(Sql.insert("failing", 11, 20));
      cached.awaitChanges(cachedJob, 20);
      cachedJob.checkpoint();
      cached.recording.failAfter(90);
      rig.mysql.execute(Sql.insert("failing", 21, 200));
      stock.awaitChanges(stockJob, 200);
      cached.awaitChanges(cachedJob, 200);

      assertThat(cached.recording.failures()).isOne();
      assertThat(cachedJob.total("fastPathCount"))
          .as("served by the restarted task")
          .isBetween(90L, 180L);
      assertThat(cachedJob.total("handOverCount")).isZero();

      rig.mysql.execute(Sql.insert("failing", 201, 210));
      stock.awaitChanges(stockJob, 210);
      cached.awaitChanges(cachedJob, 210);
      PlanMetrics.assertServed(cachedJob, 10);
    }
    assertThat(Events.describe(cached.recording.changes(), 10))
        .hasSize(210)
        .isEqualTo(Events.describe(stock.recording.changes(), 10));
  }

  @ParameterizedTest
  @CsvSource({
    "schema-cache.verify-every: 1, fast path is on, 1, 3",
    "schema-cache.enabled: false, fast path is off, 0, 0"
  })
  void oneLogLineAndTheMetricsShowTheSettings(
      String option, String line, long enabled, long verified) throws Exception {
    Pipeline pipeline =
        rig.pipeline("mysql-cached", "fixed").edit("schema-cache.verify-every: 10000", option);
    List<String> log =
        Logs.of(
            () -> {
              try (Job job = pipeline.start()) {
                pipeline.awaitChanges(job, 3);
                assertThat(job.metric("fastPathEnabled")).containsExactly(enabled);
                assertThat(job.metric("numCachedTables")).containsExactly(enabled);
                assertThat(job.metric("verifiedCount")).containsExactly(verified);
              }
            });
    assertThat(log)
        .filteredOn(each -> !each.contains("enumerator starts"))
        .singleElement()
        .asString()
        .contains(line)
        .containsPattern(
            "Version " + Project.version() + ", job 'shop' .\\p{XDigit}{32}., subtask 0[.]$")
        .doesNotContain(MySqlServer.PASSWORD);
    assertThat(log)
        .filteredOn(
            each -> each.matches(".*Fixes on: .*(xa-rollback|checkpoint-while-splitting).*"))
        .hasSize(2 * (int) enabled);
  }

  @Test
  void aForgottenJarFlagIsNamed() {
    assertThatThrownBy(() -> rig.pipeline("mysql-cached", "fixed").withoutJarFlag().start())
        .hasStackTraceContaining(
            "Submit the pipeline with --jar <path>/flink-cdc-pipeline-connector-mysql-<version>.jar");
  }

  @Test
  void thePlainJarIsRefusedInFavourOfTheShadedOne() {
    assertThatThrownBy(
            () ->
                rig.pipeline("mysql-cached", "fixed").lib(YamlRig.PLAIN, YamlRig.OFFICIAL).start())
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
            ? new Path[] {older, YamlRig.SHADED, YamlRig.OFFICIAL}
            : new Path[] {YamlRig.SHADED, older, YamlRig.OFFICIAL};
    List<Throwable> thrown = new ArrayList<>();
    String printed =
        Logs.all(
            () ->
                thrown.add(
                    catchThrowable(() -> rig.pipeline("mysql-cached", "fixed").lib(lib).start())));
    assertThat(thrown).doesNotContainNull();
    assertThat(printed + thrown)
        .contains(
            "older.jar (0.2.0)", YamlRig.SHADED.getFileName() + " (" + Project.version() + ")");
    Pipeline stock = rig.pipeline("mysql", "fixed").lib(lib);
    try (Job job = stock.start()) {
      stock.awaitChanges(job, 3);
    }
  }

  @Test
  void aMissingConnectorIsNamed() {
    assertThatThrownBy(() -> rig.pipeline("mysql-cached", "fixed").lib(YamlRig.SHADED).start())
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("flink-cdc-pipeline-connector-mysql-<version>.jar");
  }

  @ParameterizedTest
  @CsvSource({
    "schema-cache.maximum-sise: 5, schema-cache.maximum-sise",
    "schema-cache.maximum-size: many, schema-cache.maximum-size",
    "hostnam: x, hostnam"
  })
  void aBadOptionIsRefusedAtSubmission(String option, String name) {
    assertThatThrownBy(() -> rig.pipeline("mysql-cached", "fixed").option(option).start())
        .hasMessageContaining(name);
  }

  @Test
  void evenTheWrongJarLeavesAStockJobAlone() throws Exception {
    Pipeline pipeline =
        rig.pipeline("mysql", "fixed").lib(YamlRig.PLAIN, YamlRig.OFFICIAL).withoutJarFlag();
    try (Job job = pipeline.start()) {
      pipeline.awaitChanges(job, 3);
      assertThat(job.metric("fastPathEnabled")).isEmpty();
    }
  }
}
