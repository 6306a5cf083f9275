package example;

import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.CachingTypeInference;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.connectors.mysql.source.MySqlEventDeserializer;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSchemaDataTypeInference;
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
    check(new OwnDeserializer(DebeziumChangelogMode.ALL));
    check(
        new MySqlEventDeserializer(DebeziumChangelogMode.ALL, true) {
          @Override
          protected Map<String, String> getMetadata(SourceRecord record) {
            return Collections.singletonMap("topic", record.topic());
          }
        });
  }

  /** A custom connector's deserializer, which caches its row types. */
  private static final class OwnDeserializer extends DebeziumEventDeserializationSchema {
    private static final long serialVersionUID = 1L;

    OwnDeserializer(DebeziumChangelogMode changelogMode) {
      super(CachingTypeInference.wrap(new MySqlSchemaDataTypeInference()), changelogMode);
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
      return TableId.parse(record.topic());
    }

    @Override
    protected Map<String, String> getMetadata(SourceRecord record) {
      return Collections.emptyMap();
    }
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
