package io.schemacache.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.internal.reflect.Fields;
import java.util.Collection;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;

class NewestSchemasTest {
  @Test
  void twoMebibytesAreKeptAlsoAfterAnotherTableIsReleased() throws Exception {
    NewestSchemas newest = new NewestSchemas();
    long room = (2 << 20) / SchemaTraits.bytes(schema());
    for (int round = 0; round < 2; round++) {
      newest.release(TableId.tableId("other")::equals);
      for (int i = 0; i <= room; i++) {
        newest.keep(TableId.tableId("t"), schema());
      }

      assertThat(Fields.read(newest, "kept", Collection.class).size()).isEqualTo(room);
    }
  }

  private static Schema schema() {
    return SchemaBuilder.struct().field("c", Schema.INT32_SCHEMA).build();
  }
}
