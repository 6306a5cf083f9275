package io.schemacache.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;

class SchemaTraitsTest {
  @Test
  void aCollectionWithoutAnElementSchemaCannotChange() {
    assertThat(SchemaTraits.isImmutable(new ConnectSchema(Schema.Type.ARRAY))).isTrue();
  }

  @Test
  void schemasThatCannotBeComparedAreNoTwins() {
    assertThat(SchemaTraits.areTwins(incomparable(), incomparable())).isFalse();
  }

  @Test
  void everyPartOfASchemaAddsToItsWeight() {
    Schema number = Schema.INT32_SCHEMA;

    assertThat(SchemaTraits.bytes(number)).isEqualTo(96);
    assertThat(
            SchemaTraits.bytes(SchemaBuilder.int32().name("a").doc("bc").defaultValue(1).build()))
        .isEqualTo(326);
    assertThat(SchemaTraits.bytes(SchemaBuilder.int32().parameter("a", "b").build()))
        .isEqualTo(402);
    assertThat(SchemaTraits.bytes(SchemaBuilder.struct().field("a", number).build()))
        .isEqualTo(338);
    assertThat(SchemaTraits.bytes(SchemaBuilder.map(number, number).build())).isEqualTo(288);
    assertThat(SchemaTraits.bytes(new byte[10])).isEqualTo(34);
    assertThat(SchemaTraits.bytes(ByteBuffer.allocate(10))).isEqualTo(106);
  }

  @SuppressWarnings("EqualsHashCode")
  private static Schema incomparable() {
    return Decimal.builder(0)
        .defaultValue(
            new BigDecimal(1) {
              @Override
              public boolean equals(Object other) {
                throw new IllegalStateException();
              }
            })
        .build();
  }
}
