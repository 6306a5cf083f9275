package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.mysql.Sql.Step;
import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Runs {@code mysql} and {@code mysql-cached} side by side on a real server, and compares their
 * events.
 */
class YamlEventsIT {
  private static Rig rig;

  private record Result(
      List<DataChangeEvent> changes,
      List<Long> fastPathPerSubtask,
      long misses,
      long invalidations) {
    RecordData lastRow() {
      return changes.get(changes.size() - 1).after();
    }
  }

  @BeforeAll
  static void start() throws Exception {
    rig = new Rig(Shared.mysql());
  }

  @Test
  void everyColumnType() throws Exception {
    // Stock declares a SET as what its rows are not.
    rig.server.execute(Sql.captureSetup().replace("SET('x','y','z')", "VARCHAR(9)"));
    Result result = compare(rig, "cap", pipeline -> {}, Sql.CAPTURE_SNAPSHOT, Sql.captureChanges());
    assertThat(result.invalidations()).isEqualTo(2);
  }

  @Test
  void aSnapshotOfManyChunksAtParallelismTwoThenTheBinlog() throws Exception {
    rig.server.execute(Sql.database("chunks", 2_000));
    Result result =
        compare(
            rig,
            "chunks",
            pipeline ->
                pipeline
                    .edit("parallelism: 1", "parallelism: 2")
                    .option("scan.incremental.snapshot.chunk.size: 100"),
            2_000,
            new Step(
                "UPDATE chunks.t SET n = -n WHERE id <= 50; DELETE FROM chunks.t WHERE id > 1990",
                60));
    assertThat(result.fastPathPerSubtask()).hasSize(2).allMatch(count -> count > 0);
    assertThat(result.misses()).as("one per subtask, not one per chunk").isEqualTo(2);
  }

  @Test
  void addModifyRenameAndDropColumn() throws Exception {
    rig.server.execute(Sql.database("ddl", 1));
    Result result =
        compare(
            rig,
            "ddl",
            pipeline -> {},
            1,
            new Step("UPDATE ddl.t SET n = 2", 1),
            new Step(
                """
            USE ddl;
        ALTER TABLE t ADD COLUMN extra VARCHAR(9) DEFAULT 'new'; UPDATE t SET extra = 'set';
        ALTER TABLE t MODIFY COLUMN n BIGINT; UPDATE t SET n = 5000000000;
        ALTER TABLE t RENAME COLUMN label TO title; UPDATE t SET title = 'renamed';
        ALTER TABLE t DROP COLUMN price; UPDATE t SET title = NULL""",
                4));
    assertThat(result.invalidations()).isEqualTo(4);
    assertThat(result.lastRow().getLong(1)).isEqualTo(5_000_000_000L);
  }

  @Test
  void mixedCaseDdlOnACaseInsensitiveServer() throws Exception {
    Rig insensitive = new Rig(Shared.mysql("--lower-case-table-names=1"));
    insensitive.server.execute(Sql.database("cases", 1));
    // The 3.2.0 pipeline fails on DDL for a spelling that no CREATE has announced, with either
    // source.
    Result result =
        compare(
            insensitive,
            "cases",
            pipeline -> pipeline.option("schema-cache.case-insensitive-table-ids: true"),
            1,
            new Step("UPDATE cases.T SET n = 2", 1),
            new Step(
                "USE cases; DROP TABLE t; CREATE TABLE T (id INT PRIMARY KEY, n INT); INSERT INTO T VALUES (1, 2)",
                1),
            new Step("USE cases; ALTER TABLE T MODIFY n BIGINT; UPDATE T SET n = 5000000000", 1));
    assertThat(result.invalidations()).isEqualTo(2);
    assertThat(result.lastRow().getLong(1)).isEqualTo(5_000_000_000L);
  }

  @Test
  void aServerInAnotherTimeZone() throws Exception {
    rig.server.execute("SET GLOBAL time_zone = '+08:00'");
    try {
      rig.server.execute(
          Sql.database("east", 1)
              + "; ALTER TABLE t ADD made TIMESTAMP NULL DEFAULT '2020-01-02 03:04:05'");
      Result result =
          compare(
              rig,
              "east",
              pipeline -> pipeline.edit("zone: UTC", "zone: Asia/Shanghai"),
              1,
              new Step("UPDATE east.t SET made = NULL", 1));
      assertThat(result.lastRow().getLocalZonedTimestampData(5, 6).getEpochMillisecond())
          .isEqualTo(1_700_000_000_100L);
    } finally {
      rig.server.execute("SET GLOBAL time_zone = '+00:00'");
    }
  }

  private static Result compare(
      Rig rig, String database, Consumer<Pipeline> edit, int snapshotRows, Step... steps)
      throws Exception {
    Pipeline stock = rig.pipeline(false, database);
    Pipeline cached = rig.pipeline(true, database);
    edit.accept(stock);
    edit.accept(cached);

    try (Job stockJob = stock.start();
        Job cachedJob = cached.start()) {
      stock.awaitChanges(stockJob, snapshotRows);
      cached.awaitChanges(cachedJob, snapshotRows);
      int total = snapshotRows;
      for (Step step : steps) {
        rig.server.execute(step.sql());
        total += step.changes();
        stock.awaitChanges(stockJob, total);
        cached.awaitChanges(cachedJob, total);
      }

      List<Long> perSubtask = cachedJob.metric("fastPathCount");
      assertThat(inComparableOrder(cached, perSubtask.size(), snapshotRows))
          .isEqualTo(inComparableOrder(stock, perSubtask.size(), snapshotRows));
      assertThat(cachedJob.total("fastPathCount")).isEqualTo(total);
      assertThat(cachedJob.total("hitCount") + cachedJob.total("missCount")).isEqualTo(total);
      assertThat(cachedJob.metric("handOverCount")).containsOnly(0L);
      assertThat(cachedJob.metric("fastPathEnabled")).containsOnly(1L);
      assertThat(stockJob.metric("fastPathEnabled")).isEmpty();
      // An UPDATE of a key is one row, and two changes.
      PlanMetrics.assertServed(cachedJob, total - snapshotRows - (database.equals("cap") ? 1 : 0));
      return new Result(
          cached.recording.changes(),
          perSubtask,
          cachedJob.total("missCount"),
          cachedJob.total("invalidationCount"));
    }
  }

  /**
   * Parallel subtasks race, and each announces the table; so there, only the set of changes counts.
   */
  private static List<String> inComparableOrder(
      Pipeline pipeline, int parallelism, int snapshotRows) {
    return parallelism == 1
        ? Events.describe(pipeline.recording.events(), snapshotRows)
        : Events.describe(pipeline.recording.changes()).stream().sorted().toList();
  }
}
