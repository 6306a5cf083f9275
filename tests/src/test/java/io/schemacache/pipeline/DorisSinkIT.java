package io.schemacache.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.internal.output.event.Change;
import io.schemacache.testkit.DorisServer;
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
}
