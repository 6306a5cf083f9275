package example;

import io.schemacache.CacheStats;
import io.schemacache.SchemaInferenceCache;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

public final class CsvHeaders {
  private CsvHeaders() {}

  public static void main(String[] args) {
    SchemaInferenceCache<String> headers =
        SchemaInferenceCache.builder().maximumSize(1_000).build();
    TableId orders = TableId.tableId("shop", "orders");

    // In a deserializer, the schema is that of a record's row: row.schema().
    Schema before = SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build();
    Schema after =
        SchemaBuilder.struct()
            .field("id", Schema.INT32_SCHEMA)
            .field("note", Schema.STRING_SCHEMA)
            .build();

    System.out.println(headers.get(orders, before, CsvHeaders::header)); // Calls header().
    System.out.println(headers.get(orders, before, CsvHeaders::header)); // Comes from the cache.
    System.out.println(headers.get(orders, after, CsvHeaders::header)); // The table has changed.

    CacheStats stats = headers.stats();
    System.out.println(stats.hitCount() + " hit, " + stats.missCount() + " misses");
  }

  private static String header(Schema schema) {
    return schema.fields().stream().map(Field::name).collect(Collectors.joining(","));
  }
}
