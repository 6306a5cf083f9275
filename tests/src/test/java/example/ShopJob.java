package example;

import io.schemacache.postgres.CachingSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.connectors.postgres.source.PostgresSourceBuilder.PostgresIncrementalSource;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

public final class ShopJob {
  private ShopJob() {}

  public static void main(String[] args) throws Exception {
    PostgresIncrementalSource<Event> source =
        PostgresIncrementalSource.<Event>builder()
            .hostname("127.0.0.1")
            .port(Integer.parseInt(args[0]))
            .username("cdc")
            .password(args[1])
            .database("shop")
            .tableList("public.orders")
            .decodingPluginName("pgoutput")
            .slotName("shop")
            .deserializer(new ShopDeserializer())
            .build();

    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.enableCheckpointing(10_000);
    // The one change from a job without Schema Cache:
    env.fromSource(CachingSource.wrap(source), WatermarkStrategy.noWatermarks(), "shop").print();
    env.execute("shop");
  }

  private static final class ShopDeserializer extends DebeziumEventDeserializationSchema {
    private static final long serialVersionUID = 1L;

    ShopDeserializer() {
      super(new DebeziumSchemaDataTypeInference(), DebeziumChangelogMode.ALL);
    }

    @Override
    protected boolean isDataChangeRecord(SourceRecord record) {
      return record.valueSchema() != null && record.valueSchema().field("op") != null;
    }

    @Override
    protected TableId getTableId(SourceRecord record) {
      Struct source = ((Struct) record.value()).getStruct("source");
      return TableId.tableId(source.getString("schema"), source.getString("table"));
    }

    @Override
    protected Map<String, String> getMetadata(SourceRecord record) {
      return Collections.emptyMap();
    }

    @Override
    protected boolean isSchemaChangeRecord(SourceRecord record) {
      return false;
    }

    @Override
    protected List<SchemaChangeEvent> deserializeSchemaChangeRecord(SourceRecord record) {
      return Collections.emptyList();
    }
  }
}
