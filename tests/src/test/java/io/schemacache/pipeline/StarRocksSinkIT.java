package io.schemacache.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.DorisServer;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Shared;
import java.util.Arrays;
import java.util.Map;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * The serializer of the official sink for StarRocks. Stand-ins answer what the sink asks when it is
 * made.
 */
class StarRocksSinkIT {
  private final DorisServer server = new DorisServer((table, body) -> 0);
  private final Map<String, String> options;

  StarRocksSinkIT() throws Exception {
    MySqlServer mysql = Shared.mysql();
    mysql.execute(
        "CREATE DATABASE star; CREATE FUNCTION star.current_version() RETURNS TEXT DETERMINISTIC RETURN '3.3.5'; GRANT EXECUTE ON star.* TO "
            + DatabaseServer.USER);
    options =
        Map.of(
            "jdbc-url",
            "jdbc:mysql://127.0.0.1:" + mysql.port() + "/star?allowPublicKeyRetrieval=true",
            "load-url",
            server.options().get(1).replace("fenodes: ", ""),
            "username",
            DatabaseServer.USER,
            "password",
            DatabaseServer.PASSWORD);
  }

  @AfterEach
  void stop() {
    server.close();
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
