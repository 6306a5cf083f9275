package io.schemacache.internal.output.event.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.debezium.time.MicroTimestamp;
import io.debezium.time.ZonedTimestamp;
import io.schemacache.HandOverReason;
import io.schemacache.internal.plan.HandOver;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Plans for types that only a custom inference gives, and for releases that lack a capability. */
class RowPlannerTest {
  private static final Schema INT = Schema.OPTIONAL_INT32_SCHEMA;
  private static final Schema ZONED = ZonedTimestamp.builder().optional().build();
  private static final RowType NESTED = RowType.of(DataTypes.INT());

  private final StockRows stock = new StockRows();
  private final Set<Capability> capabilities = new HashSet<>(Set.of(RowKind.values()));
  private final RowPlanner planner = new RowPlanner(stock.converters(false), capabilities);
  private final RowEncoder encoder =
      new RowEncoder(new DebeziumSchemaDataTypeInference(), capabilities);

  @Test
  void aStructThatInferenceMayLookIntoIsUnpredictableEvenAsText() {
    DataType text = DataTypes.STRING();

    assertThat(ValueDependence.isUnpredictableStruct(schemaOf(INT), text)).isFalse();
    assertThat(ValueDependence.isUnpredictableStruct(schemaOf(INT, ZONED), text)).isTrue();
    assertThat(ValueDependence.isUnpredictableStruct(schemaOf(schemaOf(INT)), text)).isTrue();
  }

  static List<Arguments> unsupported() {
    Schema struct = schemaOf(INT);
    return List.of(
        arguments(schemaOf(INT), DataTypes.INT(), "its type is not a row"),
        arguments(schemaOf(INT), typeOf(DataTypes.INT(), DataTypes.INT()), "column c1"),
        arguments(schemaOf(INT, ZONED), typeOf(DataTypes.INT()), "column c1"),
        arguments(schemaOf(INT, struct), typeOf(DataTypes.INT()), "column c1"),
        arguments(
            schemaOf(INT, SchemaBuilder.array(SchemaBuilder.int32()).build()),
            typeOf(DataTypes.INT()),
            "column c1"),
        arguments(
            schemaOf(SchemaBuilder.array(struct).build()),
            typeOf(DataTypes.ARRAY(NESTED)),
            "column c0"),
        arguments(
            schemaOf(SchemaBuilder.map(INT, struct).build()),
            typeOf(DataTypes.MAP(DataTypes.INT(), NESTED)),
            "column c0"));
  }

  @ParameterizedTest
  @MethodSource("unsupported")
  void anUnsupportedColumnIsNamed(Schema schema, DataType type, String detail) {
    HandOver obstacle = planner.plan(schema, type).obstacle();

    assertThat(obstacle.reason).isEqualTo(HandOverReason.UNSUPPORTED_COLUMN);
    assertThat(obstacle.detail).isEqualTo(detail);
  }

  static List<Arguments> retyped() {
    return List.of(
        arguments(Schema.STRING_SCHEMA, DataTypes.TIMESTAMP_LTZ(0)),
        arguments(Schema.BYTES_SCHEMA, DataTypes.DECIMAL(5, 2)),
        arguments(ZONED, DataTypes.STRING()),
        arguments(MicroTimestamp.schema(), DataTypes.TIMESTAMP(3)));
  }

  @ParameterizedTest
  @MethodSource("retyped")
  void aColumnOfAnotherTypeThanStocksGoesToItsConverter(Schema column, DataType type) {
    assertThat(planner.plan(schemaOf(column), typeOf(type)).columns[0].kind)
        .isEqualTo(RowKind.CONVERTED);
  }

  @Test
  void aZonedTimestampAsTextNeedsTheZonedCapability() {
    capabilities.remove(RowKind.ZONED_TIMESTAMP);

    assertThat(planner.plan(schemaOf(ZONED), typeOf(DataTypes.STRING())).obstacle().reason)
        .isEqualTo(HandOverReason.SELF_CHECK_FAILED);
    assertThat(planner.plan(schemaOf(INT), typeOf(DataTypes.STRING())).obstacle()).isNull();
  }

  @Test
  void onlyACollectionMayHaveAPartThatCanChange() {
    Schema open = SchemaBuilder.int32();

    assertThat(RowPlanner.isSettled(schemaOf(SchemaBuilder.array(open).build()))).isTrue();
    assertThat(RowPlanner.isSettled(schemaOf(SchemaBuilder.map(INT, open).build()))).isTrue();
    assertThat(RowPlanner.isSettled(schemaOf(SchemaBuilder.array(INT)))).isFalse();
    assertThat(RowPlanner.isSettled(schemaOf(schemaOf(open)))).isFalse();
    assertThat(RowPlanner.isSettled(SchemaBuilder.struct())).isFalse();
  }

  @Test
  void eitherImagesObstacleHandsTheRecordOver() throws Exception {
    Struct row = new Struct(schemaOf(INT));
    RowPlan fine = planner.plan(row.schema(), stock.infer(row));
    RowPlan blocked = planner.plan(row.schema(), DataTypes.INT());

    assertThatThrownBy(() -> encoder.encode(fine, row, blocked, row, true))
        .isSameAs(blocked.obstacle());
    assertThatThrownBy(() -> encoder.encode(blocked, row, fine, row, true))
        .isSameAs(blocked.obstacle());
  }

  @Test
  void aFractionBefore1970NeedsItsCapability() throws Exception {
    Schema schema = schemaOf(MicroTimestamp.schema());

    assertThatThrownBy(() -> encode(new Struct(schema).put("c0", -1L)))
        .isInstanceOf(HandOver.class);
    assertThat(encode(new Struct(schema).put("c0", -1_000L))).isInstanceOf(Rows.class);
    assertThat(encode(new Struct(schema).put("c0", 1L))).isInstanceOf(Rows.class);
  }

  @Test
  void aRowOfTimestampsOutgrowsTheFirstBuffer() throws Exception {
    Struct row =
        new Struct(
            schemaOf(Collections.nCopies(300, MicroTimestamp.schema()).toArray(Schema[]::new)));
    row.schema().fields().forEach(field -> row.put(field, 1_001L * field.index()));

    assertThat(encode(row).first).isEqualTo(stock.convert(stock.infer(row), row));
  }

  @Test
  void everyPartOfAPlanAddsToItsWeight() {
    Schema open = SchemaBuilder.array(SchemaBuilder.int32()).build();
    Schema built = SchemaBuilder.array(INT).build();
    RowType array = typeOf(DataTypes.ARRAY(DataTypes.INT()));
    RowType swapped =
        RowType.builder().field("c1", DataTypes.INT()).field("c0", DataTypes.INT()).build();
    RowType missing = RowType.builder().field("x".repeat(993), DataTypes.INT()).build();

    assertThat(planner.plan(schemaOf(INT, INT), typeOf(DataTypes.INT(), DataTypes.INT())).bytes())
        .isEqualTo(80);
    assertThat(planner.plan(schemaOf(INT, INT), swapped).bytes()).isEqualTo(88);
    assertThat(planner.plan(schemaOf(built), array).bytes()).isEqualTo(248);
    assertThat(planner.plan(schemaOf(open), array).bytes()).isEqualTo(252);
    assertThat(planner.plan(schemaOf(INT), missing).bytes()).isEqualTo(2_160);
  }

  private Rows encode(Struct row) throws Exception {
    RowPlan plan = planner.plan(row.schema(), stock.infer(row));
    return encoder.encode(plan, row, plan, null, true);
  }

  private static Schema schemaOf(Schema... columns) {
    SchemaBuilder row = SchemaBuilder.struct();
    for (int i = 0; i < columns.length; i++) {
      row.field("c" + i, columns[i]);
    }
    return row.build();
  }

  private static RowType typeOf(DataType... columns) {
    RowType.Builder row = RowType.builder();
    for (int i = 0; i < columns.length; i++) {
      row.field("c" + i, columns[i]);
    }
    return row.build();
  }
}
