package io.schemacache.internal.output.event.inference;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.data.geometry.Geometry;
import io.debezium.time.ZonedTimestamp;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;

class RowTypeVariantsTest {
  private static final Schema ZONED = ZonedTimestamp.schema();
  private static final Schema SCHEMA =
      SchemaBuilder.struct().field("a", ZONED).field("b", ZONED).field("c", ZONED).build();

  @Test
  void eachColumnsPrecisionsAreLearntOnceAndWeighed() {
    RowTypeVariants variants = RowTypeVariants.of(row(0), infer(row(0)));
    long first = variants.bytes();
    assertThat(variants.typeOf(row(1))).isNull();
    for (int alike : new int[] {0b010101, 0b101010, 0b111111}) {
      variants = variants.with(row(alike), infer(row(alike)));
    }
    for (int i = 0; i < 64; i++) {
      assertThat(variants.typeOf(row(i)))
          .isEqualTo(infer(row(i)))
          .hasSameHashCodeAs(infer(row(i)))
          .hasToString(infer(row(i)).toString());
    }
    assertThat(List.of(first, variants.bytes())).containsExactly(934L, 934L + 9 * 64);
  }

  @Test
  void aColumnThatFollowsAnothersPrecisionEndsTheReuse() {
    Function<Struct, DataType> copying =
        row ->
            RowType.builder()
                .field("a", infer(row).getChildren().get(0))
                .field("copy", infer(row).getChildren().get(0))
                .build();
    RowTypeVariants variants = RowTypeVariants.of(row(0), copying.apply(row(0)));
    assertThat(variants.with(row(0b100), copying.apply(row(0b100)))).isSameAs(variants);
    assertThat(variants.with(row(1), copying.apply(row(1))).typeOf(row(1))).isNull();
  }

  @Test
  void aStructIsPredictableOnlyAsAScalar() {
    Struct row =
        new Struct(
            SchemaBuilder.struct().field("g", Geometry.builder().optional().build()).build());
    DataType scalar = RowType.builder().field("g", DataTypes.STRING()).build();
    RowTypeVariants nested = RowTypeVariants.of(row, RowType.builder().field("g", scalar).build());

    assertThat(RowTypeVariants.of(row, scalar).typeOf(row)).isSameAs(scalar);
    assertThat(nested.typeOf(row)).isNull();
  }

  /** Each number up to 63 gives other precisions. */
  private static Struct row(int number) {
    List<String> fractions = List.of("", ".001", ".000001", ".000000001");
    Struct row = new Struct(SCHEMA);
    SCHEMA
        .fields()
        .forEach(
            field ->
                row.put(
                    field,
                    "2024-01-01T00:00:00"
                        + fractions.get((number >> (2 * field.index())) & 3)
                        + "Z"));
    return row;
  }

  private static DataType infer(Struct row) {
    return new DebeziumSchemaDataTypeInference().infer(row, row.schema());
  }
}
