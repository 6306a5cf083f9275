package io.schemacache.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.internal.output.event.Change;
import io.schemacache.testkit.Await;
import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.DorisServer;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Serializers;
import io.schemacache.testkit.Shared;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The official sink for Doris, with a stand-in server. */
class DorisSinkIT extends SinkJobs {
  private static final Map<String, String> OPTIONS =
      Map.of("fenodes", "127.0.0.1:1", "username", "root");

  private final List<SinkRows.Change> loaded = new CopyOnWriteArrayList<>();
  private final DorisServer server = new DorisServer(this::load);

  DorisSinkIT() throws IOException {}

  @AfterEach
  void stop() {
    server.close();
  }

  private long load(String table, InputStream body) throws IOException {
    String lines = new String(body.readAllBytes(), UTF_8);
    for (String line : lines.lines().toList()) {
      var row = SinkRows.JSON.readTree(line);
      loaded.add(
          new SinkRows.Change(table, row, row.get("__DORIS_DELETE_SIGN__").asText().equals("1")));
    }
    return lines.length();
  }

  @Override
  SinkRows sinkFor(String database) {
    return new SinkRows() {
      @Override
      public List<String> options() {
        return server.options();
      }

      @Override
      public List<Change> changes() {
        return List.copyOf(loaded);
      }
    };
  }

  @Test
  void changesOfABinaryKeyKeepTheirOrder() throws Exception {
    run(cases().get(0));
  }

  @Test
  void randomRowsHaveStocksBytes() throws Exception {
    RandomRows.assertStocksBytes("doris", OPTIONS);
  }

  @Test
  @Tag("not-YAML-3.2.0")
  void aNullInThePartitionColumnGetsStocksDate() throws Exception {
    Map<String, String> options = new HashMap<>(OPTIONS);
    options.put("table.create.auto-partition.properties.default-partition-key", "day");
    options.put("table.create.auto-partition.properties.default-partition-unit", "year");
    Schema schema =
        Schema.newBuilder()
            .physicalColumn("day", DataTypes.DATE())
            .physicalColumn("other", DataTypes.DATE())
            .build();
    Serializers ours = new Serializers(SinkJars.loaderOf("doris"), "doris-cached", options);
    ours.write(new CreateTableEvent(RandomRows.TABLE, schema));

    assertThat(
            ours.write(
                    DataChangeEvent.insertEvent(
                        RandomRows.TABLE, RandomRows.row(schema, null, null)))
                .get(1))
        .contains("\"day\":\"1970-01-01\"", "\"other\":null");
    assertThat(ours.metric("fastPathCount")).isOne();
  }

  @Test
  void aTypeThatIsNotPlannedGoesToStock() throws Exception {
    Schema schema =
        Schema.newBuilder()
            .physicalColumn("nested", DataTypes.ROW(DataTypes.FIELD("n", DataTypes.INT())))
            .build();
    Serializers ours = new Serializers(SinkJars.loaderOf("doris"), "doris-cached", OPTIONS);
    ours.write(new CreateTableEvent(RandomRows.TABLE, schema));

    assertThat(
            ours.write(
                    DataChangeEvent.insertEvent(
                        RandomRows.TABLE, RandomRows.row(schema, (Object) null)))
                .get(1))
        .contains("\"nested\":null");
    assertThat(ours.metrics.get(0).text("handedOverTables"))
        .contains("UNSUPPORTED_COLUMN", "column nested");
  }

  @Test
  void theOptionsAreCheckedAndSwitchUsOff() throws Exception {
    ClassLoader loader = SinkJars.loaderOf("doris");
    Map<String, String> options = new HashMap<>(OPTIONS);
    options.put("schema-cache.enabled", "false");
    assertThat(new Serializers(loader, "doris-cached", options).metrics).isEmpty();

    options.put("schemacache.verify-every", "1");
    assertThatThrownBy(() -> new Serializers(loader, "doris-cached", options))
        .hasMessageContainingAll(
            "Unknown option 'schemacache.verify-every'", "schema-cache.verify-every");
    assertThatThrownBy(() -> new Serializers(loader, "kafka-cached", Map.of()))
        .hasMessageContaining("flink-cdc-pipeline-connector-kafka-<version>.jar");
  }

  @Test
  void onlySoManyPlansAreKept() throws Exception {
    Map<String, String> options = new HashMap<>(OPTIONS);
    options.put("schema-cache.maximum-size", "2");
    Schema schema = Schema.newBuilder().physicalColumn("id", DataTypes.INT()).build();
    Serializers ours = new Serializers(SinkJars.loaderOf("doris"), "doris-cached", options);
    for (int id = 0; id < 9; id++) {
      TableId table = TableId.tableId("shop", "t" + id);
      ours.write(new CreateTableEvent(table, schema));
      assertThat(ours.write(DataChangeEvent.insertEvent(table, RandomRows.row(schema, id))).get(1))
          .contains("\"id\":" + id);
    }

    assertThat(ours.metric("numCachedTables")).isEqualTo(2);
  }

  @Test
  @Tag("not-YAML-3.2.0")
  void aOneOffCopyRunsInBatchMode() throws Exception {
    Rig rig = new Rig(Shared.mysql());
    rig.create(
        "copied",
        "CREATE TABLE copied.t (id INT PRIMARY KEY, n INT); INSERT INTO copied.t VALUES (1, 2), (2, NULL)");
    SinkRows sink = sinkFor("copied");
    Pipeline pipeline =
        SinkJars.pipeline(rig, true, true, sink.options())
            .set("scan.startup.mode", "snapshot")
            .setting("execution.runtime-mode", "BATCH")
            .edit(
                "\npipeline:\n",
                "\ntransform:\n  - source-table: copied.t\n    projection: id, (n + 1) * 2 AS more\n\npipeline:\n");

    try (Cluster.Job job = pipeline.submit(null)) {
      Await.until("the job to end", job::hasEnded);
      assertThat(job.failure()).isEmpty();
    }

    sink.assertHolds(rig, "t id,more: SELECT id, (n + 1) * 2 FROM t");
  }

  /** On 3.5, Postgres's source gets the other kind of schema operator. */
  @Test
  @Tag("not-YAML-3.2.0")
  void aPostgresPipelineRunsInParallel() throws Exception {
    Rig rig = new Rig(Shared.postgres());
    rig.create(
        "parallel",
        "CREATE TABLE t (id int PRIMARY KEY, price numeric(8, 2)); INSERT INTO t SELECT n, n / 4.0 FROM generate_series(1, 50) n"
            + rig.server.wholeRows("t"));
    SinkRows sink = sinkFor("parallel");
    Pipeline pipeline =
        SinkJars.pipeline(rig, true, true, sink.options())
            .parallelism(2)
            .flink(Map.of("execution.checkpointing.interval", "300 ms"))
            .edit(
                "\npipeline:\n",
                "\ntransform:\n  - source-table: public.t\n    projection: id, price * id AS net\n\npipeline:\n");

    try (Cluster.Job job = pipeline.submit(null)) {
      sink.sync(rig, job);
      rig.server.execute("UPDATE t SET price = price + 1");
      sink.sync(rig, job);
    }

    sink.assertHolds(rig, "t id,net: SELECT id, price * id FROM t");
  }
}
