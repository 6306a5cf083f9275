package io.schemacache.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.internal.output.event.Change;
import io.schemacache.testkit.AcceptedDdl;
import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.DorisServer;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Serializers;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The official sink for StarRocks, with stand-in servers. */
class StarRocksSinkIT extends SinkJobs {
  private final List<SinkRows.Change> loaded = new CopyOnWriteArrayList<>();
  private final DorisServer server = new DorisServer(this::load);
  private final MySqlServer mysql = new MySqlServer();
  private final Map<String, String> options;

  StarRocksSinkIT() throws Exception {
    mysql.execute(
        "CREATE DATABASE star; CREATE FUNCTION star.current_version() RETURNS TEXT DETERMINISTIC RETURN '3.3.5'; GRANT EXECUTE ON star.* TO "
            + DatabaseServer.USER);
    options =
        Map.of(
            "jdbc-url",
            "jdbc:mysql://127.0.0.1:"
                + mysql.port()
                + "/star?allowPublicKeyRetrieval=true&queryInterceptors="
                + AcceptedDdl.class.getName(),
            "load-url",
            server.options().get(1).replace("fenodes: ", ""),
            "username",
            DatabaseServer.USER,
            "password",
            DatabaseServer.PASSWORD);
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
    mysql.close();
  }

  private long load(String table, InputStream body) throws IOException {
    SinkRows.JSON
        .readTree(body)
        .forEach(row -> loaded.add(new SinkRows.Change(table, row, row.get("__op").asInt() == 1)));
    return 0;
  }

  @Override
  SinkRows sinkFor(String database) {
    return new SinkRows() {
      @Override
      public List<String> options() {
        return Stream.concat(
                Stream.of("type: starrocks"),
                options.entrySet().stream()
                    .map(option -> option.getKey() + ": " + option.getValue()))
            .toList();
      }

      @Override
      public List<Change> changes() {
        return List.copyOf(loaded);
      }
    };
  }

  @Test
  @Tag("not-YAML-3.5.0") // Stock's sink refuses a table with a binary column.
  void changesOfABinaryKeyKeepTheirOrder() throws Exception {
    run(cases().get(0));
  }

  @Test
  void randomRowsHaveStocksBytes() throws Exception {
    RandomRows.assertStocksBytes("starrocks", options);
  }

  @Test
  void aFractionIsKeptAndANullIsNoZero() throws Exception {
    Schema schema =
        Schema.newBuilder()
            .physicalColumn("at", DataTypes.TIMESTAMP(6))
            .physicalColumn("n", DataTypes.INT().notNull())
            .build();
    Serializers ours = new Serializers(SinkJars.loaderOf("starrocks"), "starrocks-cached", options);
    ours.write(new CreateTableEvent(RandomRows.TABLE, schema));

    for (Integer n : Arrays.asList(1, null)) {
      String row =
          ours.write(
                  DataChangeEvent.insertEvent(
                      RandomRows.TABLE,
                      RandomRows.row(schema, TimestampData.fromMillis(120, 3000), n)))
              .get(1);
      assertThat(row).contains("\"at\":\"1970-01-01 00:00:00.120003\"");
      assertThat(row.contains("\"n\"")).isEqualTo(n != null);
    }
  }
}
