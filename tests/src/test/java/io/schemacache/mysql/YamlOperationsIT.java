package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an operator meets: failures, the start-up line, and mistakes in the options. */
class YamlOperationsIT {
  private static Rig rig;

  @BeforeAll
  static void start() throws Exception {
    rig = new Rig(Shared.mysql());
    rig.server.execute(Sql.database("fixed", 3));
  }

  @Test
  void aTaskFailureRecoversFromACheckpoint() throws Exception {
    rig.server.execute(Sql.database("failing", 10));
    Pipeline stock = rig.pipeline(false, "failing");
    Pipeline cached = rig.pipeline(true, "failing").restartable();
    try (Job stockJob = stock.start();
        Job cachedJob = cached.start()) {
      stock.awaitChanges(stockJob, 10);
      cached.awaitChanges(cachedJob, 10);
      rig.server.execute(Sql.insert("failing", 11, 20));
      cached.awaitChanges(cachedJob, 20);
      cachedJob.checkpoint();
      cached.recording.failAfter(90);
      rig.server.execute(Sql.insert("failing", 21, 200));
      stock.awaitChanges(stockJob, 200);
      cached.awaitChanges(cachedJob, 200);

      assertThat(cached.recording.failures()).isOne();
      assertThat(cachedJob.total("fastPathCount"))
          .as("served by the restarted task")
          .isBetween(90L, 180L);
      assertThat(cachedJob.total("handOverCount")).isZero();

      rig.server.execute(Sql.insert("failing", 201, 210));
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
        rig.pipeline(true, "fixed").edit("schema-cache.verify-every: 10000", option);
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
        .singleElement()
        .asString()
        .contains(line)
        .containsPattern(
            "Version " + Project.version() + ", job 'shop' .\\p{XDigit}{32}., subtask 0[.]$")
        .doesNotContain(MySqlServer.PASSWORD);
    assertThat(log)
        .filteredOn(each -> each.matches(".*Fixes on: .*xa-rollback.*declared-types.*"))
        .hasSize((int) enabled);
  }

  @ParameterizedTest
  @CsvSource({
    "schema-cache.maximum-sise: 5, schema-cache.maximum-sise",
    "schema-cache.maximum-size: many, schema-cache.maximum-size",
    "hostnam: x, hostnam"
  })
  void aBadOptionIsRefusedAtSubmission(String option, String name) {
    assertThatThrownBy(() -> rig.pipeline(true, "fixed").option(option).start())
        .hasMessageContaining(name);
  }
}
