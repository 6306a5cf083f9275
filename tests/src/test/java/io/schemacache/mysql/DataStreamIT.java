package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.mysql.Sql.Step;
import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.DataStreams;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.GeometryDeserializer;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Recording;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.StandInDeserializer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSourceBuilder;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The plain jar with {@code MySqlSource} and a custom deserializer, on a real server and cluster.
 */
class DataStreamIT {
  private static MySqlServer mysql;
  private static Cluster cluster;

  /** Shows each binlog offset. */
  static class Custom extends GeometryDeserializer {

    @Override
    protected Map<String, String> getMetadata(SourceRecord record) {
      boolean snapshot = ((Struct) record.value()).getString("op").equals("r");
      return snapshot
          ? Map.of()
          : Map.of(
              "offset",
              new TreeMap<>(record.sourceOffset()) + " " + ((Struct) record.value()).get("source"));
    }
  }

  /** Has no converters to cache, because it does not extend the base class. */
  static class Foreign implements DebeziumDeserializationSchema<Event> {
    private final StandInDeserializer inner = new StandInDeserializer();

    @Override
    public void deserialize(SourceRecord record, Collector<Event> out) throws Exception {
      inner.deserialize(record, out);
    }

    @Override
    public TypeInformation<Event> getProducedType() {
      return inner.getProducedType();
    }
  }

  @BeforeAll
  static void start() throws Exception {
    assertThat(Release.locationOf(MySqlSource.class).getPath())
        .endsWith("-" + Release.name() + ".jar");
    mysql = Shared.mysql(MySqlServer.gtids());
    cluster = Shared.cluster();
  }

  @Test
  void theWrapperInstallsTheDecorator() throws Exception {
    mysql.execute(Sql.database("shop", 10));
    compare(
        "shop",
        new StandInDeserializer(),
        new StandInDeserializer(),
        10,
        40,
        new Step("UPDATE shop.t SET n = 0", 10),
        new Step(
            "USE shop; ALTER TABLE t MODIFY n BIGINT; UPDATE t SET n = 5000000000; DELETE FROM t",
            20));
  }

  @Test
  void aConfiguredDecoratorIsKeptAndServesEveryColumnType() throws Exception {
    mysql.execute(Sql.captureSetup());
    compare(
        "cap",
        new Custom(),
        CachingDeserializer.builder(new Custom()).inferenceIgnoresValues(true).build(),
        Sql.CAPTURE_SNAPSHOT,
        23,
        Sql.captureChanges());
  }

  @Test
  void aDeserializerOfAnotherKindGetsThePlansAndTheFixes() throws Exception {
    mysql.execute(Sql.database("other", 2));
    List<String> log =
        Logs.of(
            () ->
                compare(
                    "other",
                    new Foreign(),
                    new Foreign(),
                    2,
                    0,
                    new Step("DELETE FROM other.t", 2)));
    assertThat(log)
        .singleElement()
        .asString()
        .contains("INFO", "Foreign converts the rows itself", "Binlog plans are on", "Fixes on: ");
  }

  @Test
  void thePlansServeANewlyAddedTable(@TempDir Path folder) throws Exception {
    mysql.execute(
        Sql.database("grown", 10)
            + "; CREATE TABLE grown.late LIKE grown.t; INSERT INTO grown.late SELECT * FROM grown.t");

    assertThat(addATable(folder, true)).hasSize(60).isEqualTo(addATable(folder, false));
  }

  /** Returns the changes of a job that is restored with a second table. */
  private static List<String> addATable(Path folder, boolean cached) throws Exception {
    mysql.execute("UPDATE grown.t SET n = id; UPDATE grown.late SET n = id");
    Recording recording = Recording.create();
    Map<String, String> settings = cluster.clientSettings();
    Function<String, Source<Event, ?, ?>> reading =
        tables -> {
          MySqlSource<Event> source =
              builder("grown", new StandInDeserializer())
                  .tableList(tables)
                  .scanNewlyAddedTableEnabled(true)
                  .build();
          return cached ? CachingSource.wrap(source) : source;
        };

    try (Job job = DataStreams.submit(cluster, settings, reading.apply("grown.t"), recording)) {
      job.await("the snapshot", () -> recording.changes().size() >= 10);
      job.checkpoint();
      mysql.execute("UPDATE grown.t SET n = 0");
      job.await("the binlog", () -> recording.changes().size() >= 20);
      settings.put("execution.state-recovery.path", job.stopWithSavepoint(folder));
    }
    try (Job job =
        DataStreams.submit(cluster, settings, reading.apply("grown.t,grown.late"), recording)) {
      job.await("the added table's snapshot", () -> recording.changes().size() >= 30);
      job.checkpointRegularlyOnce(() -> true);
      // The binlog reader is made anew once that snapshot is done.
      mysql.execute("UPDATE grown.late SET n = 0");
      job.await("the added table's binlog", () -> recording.changes().size() >= 40);
      long before = cached ? job.total("binlog.decodedRowCount") : 0;
      mysql.execute("UPDATE grown.late SET n = -1; UPDATE grown.t SET n = -1");
      job.await("both tables' binlog", () -> recording.changes().size() >= 60);
      if (cached) {
        PlanMetrics.assertServed(job, before + 20);
      }
    }
    return Events.describe(recording.changes()).stream().sorted().toList();
  }

  private static void compare(
      String database,
      DebeziumDeserializationSchema<Event> bare,
      DebeziumDeserializationSchema<Event> toWrap,
      int snapshotRows,
      long fastPath,
      Step... steps)
      throws Exception {
    Recording stock = Recording.create();
    Recording cached = Recording.create();
    try (Job stockJob = submit(builder(database, bare).build(), stock);
        Job cachedJob = submit(CachingSource.wrap(builder(database, toWrap).build()), cached)) {
      stockJob.await("the snapshot", () -> stock.changes().size() >= snapshotRows);
      cachedJob.await("the snapshot", () -> cached.changes().size() >= snapshotRows);

      for (Step step : steps) {
        int total = stock.changes().size() + step.changes();
        mysql.execute(step.sql());
        stockJob.await("the binlog", () -> stock.changes().size() >= total);
        cachedJob.await("the binlog", () -> cached.changes().size() >= total);
      }

      assertThat(Events.describe(cached.events(), snapshotRows))
          .isEqualTo(Events.describe(stock.events(), snapshotRows));
      assertThat(cachedJob.metric("fastPathCount")).containsExactly(fastPath);
      assertThat(cachedJob.metric("fastPathEnabled")).containsExactly(Math.min(1, fastPath));
      PlanMetrics.assertServed(cachedJob, stock.changes().size() - snapshotRows - 1);
      long built = cachedJob.total("binlog.builtSnapshotRowCount");
      assertThat(built).as("all but the rows with a wide BIT").isPositive();
      assertThat(built + cachedJob.total("binlog.handedOverSnapshotRowCount"))
          .isEqualTo(snapshotRows);
    }
  }

  private static MySqlSourceBuilder<Event> builder(
      String database, DebeziumDeserializationSchema<Event> deserializer) {
    return MySqlSources.builder(mysql, database, deserializer);
  }

  private static Job submit(Source<Event, ?, ?> source, Recording recording) throws Exception {
    return DataStreams.submit(cluster, cluster.clientSettings(), source, recording);
  }
}
