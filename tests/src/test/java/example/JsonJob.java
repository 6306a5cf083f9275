package example;

import io.schemacache.postgres.CachingSource;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.cdc.connectors.postgres.source.PostgresSourceBuilder.PostgresIncrementalSource;
import org.apache.flink.cdc.debezium.JsonDebeziumDeserializationSchema;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

public final class JsonJob {
  private JsonJob() {}

  public static void main(String[] args) throws Exception {
    PostgresIncrementalSource<String> source =
        PostgresIncrementalSource.<String>builder()
            .hostname("127.0.0.1")
            .port(Integer.parseInt(args[0]))
            .username("cdc")
            .password(args[1])
            .database("shop")
            .tableList("public.orders")
            .decodingPluginName("pgoutput")
            .slotName("shop")
            .deserializer(new JsonDebeziumDeserializationSchema())
            .build();

    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.enableCheckpointing(10_000);
    // The one change from a job without Schema Cache:
    env.fromSource(CachingSource.wrap(source), WatermarkStrategy.noWatermarks(), "shop").print();
    env.execute("shop");
  }
}
