package example;

import io.schemacache.mysql.CachingDeserializer;
import java.util.Collections;
import java.util.Map;
import org.apache.flink.cdc.connectors.mysql.source.MySqlEventDeserializer;
import org.apache.flink.cdc.connectors.shaded.org.apache.kafka.connect.data.Schema;
import org.apache.flink.cdc.connectors.shaded.org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.flink.cdc.connectors.shaded.org.apache.kafka.connect.data.Struct;
import org.apache.flink.cdc.connectors.shaded.org.apache.kafka.connect.source.SourceRecord;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;

/** The official connector's deserializer, and a subclass of it, wrapped as the README says. */
public final class Adoption {
  private Adoption() {}

  public static void main(String[] args) throws Exception {
    check(new MySqlEventDeserializer(DebeziumChangelogMode.ALL, true));
    check(
        new MySqlEventDeserializer(DebeziumChangelogMode.ALL, true) {
          @Override
          protected Map<String, String> getMetadata(SourceRecord record) {
            return Collections.singletonMap("topic", record.topic());
          }
        });
  }

  private static void check(DebeziumEventDeserializationSchema deserializer) throws Exception {
    CachingDeserializer fast = CachingDeserializer.wrap(deserializer);

    Schema row = SchemaBuilder.struct().field("note", Schema.STRING_SCHEMA).build();
    Schema envelope =
        SchemaBuilder.struct().field("op", Schema.STRING_SCHEMA).field("after", row).build();
    Struct value =
        new Struct(envelope)
            .put("op", "c")
            .put("after", new Struct(row).put("note", "first order"));
    SourceRecord record = new SourceRecord(null, null, "server.shop.orders", envelope, value);
    if (!fast.deserialize(record).equals(deserializer.deserialize(record))
        || fast.stats().fastPathCount() != 1) {
      throw new AssertionError("Expected the same event, from the fast path: " + fast.stats());
    }
    System.out.println("Same events with the official connector");
  }
}
