package example;

import io.debezium.time.ZonedTimestamp;
import io.schemacache.SchemaInferenceCache;
import io.schemacache.mysql.CachingDeserializer;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * A custom connector's deserializer, wrapped as the README says. Also the smoke test of other JVMs.
 */
public final class Adoption {
  private Adoption() {}

  public static void main(String[] args) throws Exception {
    DebeziumEventDeserializationSchema deserializer = new OrdersDeserializer();
    CachingDeserializer fast = CachingDeserializer.wrap(deserializer);

    if (!fast.deserialize(order()).equals(deserializer.deserialize(order()))
        || fast.stats().fastPathCount() != 1) {
      throw new AssertionError("Expected the same event, from the fast path: " + fast.stats());
    }
    verify(deserializer);
    cacheOwnValues(TableId.tableId("shop", "orders"), (Struct) order().value());
    System.out.println("Same events on Java " + System.getProperty("java.specification.version"));
  }

  private static void verify(DebeziumEventDeserializationSchema deserializer) throws Exception {
    CachingDeserializer fast =
        CachingDeserializer.builder(deserializer).verifyEvery(10_000).build();
    for (int i = 0; i < 10_000; i++) {
      fast.deserialize(order());
    }
    if (fast.stats().verifiedCount() != 1 || fast.stats().mismatchCount() != 0) {
      throw new AssertionError("Expected one comparison, with no difference: " + fast.stats());
    }
  }

  private static void cacheOwnValues(TableId tableId, Struct row) {
    SchemaInferenceCache<Converter> cache =
        SchemaInferenceCache.builder().maximumSize(1_000).build();
    Converter converter = cache.get(tableId, row.schema(), Converter::new);

    if (converter.columns != 2 || cache.get(tableId, row.schema(), Converter::new) != converter) {
      throw new AssertionError("Expected one converter for one schema: " + cache.stats());
    }
  }

  private static final class Converter {
    final int columns;

    Converter(Schema schema) {
      columns = schema.fields().size();
    }
  }

  private static SourceRecord order() {
    Schema row =
        SchemaBuilder.struct()
            .field("note", Schema.STRING_SCHEMA)
            .field("price", Decimal.schema(2))
            .field("body", Schema.BYTES_SCHEMA)
            .field("placed", ZonedTimestamp.schema())
            .build();
    Schema envelope =
        SchemaBuilder.struct().field("op", Schema.STRING_SCHEMA).field("after", row).build();
    Struct after =
        new Struct(row)
            .put("note", "a note that is long enough for any shortcut, then 世界 😀")
            .put("price", new BigDecimal("12.34"))
            .put("body", ByteBuffer.wrap(new byte[] {1, 2, 3}))
            .put("placed", "2024-02-29T12:34:56.789Z");
    return new SourceRecord(
        null, null, "orders", envelope, new Struct(envelope).put("op", "c").put("after", after));
  }

  private static final class OrdersDeserializer extends DebeziumEventDeserializationSchema {
    private static final long serialVersionUID = 1L;

    OrdersDeserializer() {
      super(new DebeziumSchemaDataTypeInference(), DebeziumChangelogMode.ALL);
    }

    @Override
    protected boolean isDataChangeRecord(SourceRecord record) {
      return true;
    }

    @Override
    protected boolean isSchemaChangeRecord(SourceRecord record) {
      return false;
    }

    @Override
    protected List<SchemaChangeEvent> deserializeSchemaChangeRecord(SourceRecord record) {
      return Collections.emptyList();
    }

    @Override
    protected TableId getTableId(SourceRecord record) {
      return TableId.tableId(record.topic());
    }

    @Override
    protected Map<String, String> getMetadata(SourceRecord record) {
      return Collections.emptyMap();
    }
  }
}
