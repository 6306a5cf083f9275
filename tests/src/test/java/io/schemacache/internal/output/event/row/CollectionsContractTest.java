package io.schemacache.internal.output.event.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.time.ZonedTimestamp;
import io.schemacache.HandOverReason;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.DeserializerStats;
import io.schemacache.testkit.Differential;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.TestTable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** Arrays and maps, which Flink CDC converts from 3.5 and throws on before. */
class CollectionsContractTest {
  private static final long SUPPORTED = Release.atLeast("3.5") ? 1 : 0;

  private final Differential stock = Differential.ofStock();

  @Test
  void elementsOfEveryLayoutAreWrittenAsInStock() throws Exception {
    TestTable table =
        TestTable.of(
            "t",
            Schema.STRING_SCHEMA,
            array(Schema.STRING_SCHEMA),
            array(Schema.INT16_SCHEMA),
            array(TestTable.decimal(30, 2).build()),
            array(ZonedTimestamp.schema()),
            SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.OPTIONAL_STRING_SCHEMA)
                .optional()
                .build(),
            Schema.STRING_SCHEMA);
    DeserializerStats stats =
        stock.check(
            table.insert(
                "the first text",
                List.of("a long element", "b"),
                List.of((short) -1, (short) 2, (short) 3),
                List.of(new BigDecimal("1.50")),
                List.of("2024-01-01T00:00:00.5Z"),
                Map.of("k", "a long value"),
                "the last text"),
            table.insert(
                "a",
                List.of("x".repeat(600_000)),
                List.of((short) 1),
                List.of(),
                null,
                Map.of("k", "y".repeat(70_000)),
                "the last text"),
            table.insert(
                "a",
                List.of("x".repeat(500_000)),
                Collections.nCopies(15_000, (short) 1),
                List.of(BigDecimal.TEN),
                null,
                Map.of("k", "v"),
                "z"),
            table.insert("a", List.of("c"), List.of((short) 1), null, null, null, "z"));
    assertThat(stats.fastPathCount()).isEqualTo(4 * SUPPORTED);
  }

  @Test
  void nestedBuffersArriveWholeWhenALaterColumnHandsTheRecordOver() throws Exception {
    TestTable table =
        TestTable.of(
            "t",
            array(Schema.BYTES_SCHEMA),
            SchemaBuilder.map(Schema.BYTES_SCHEMA, Schema.BYTES_SCHEMA).build(),
            ZonedTimestamp.schema());
    Supplier<ByteBuffer> buffer = () -> ByteBuffer.wrap(new byte[] {1, 2, 3});
    Function<String, SourceRecord> record =
        time -> table.insert(List.of(buffer.get()), Map.of(buffer.get(), buffer.get()), time);
    assertThat(
            stock
                .check(
                    record.apply("2024-01-01T08:00:00+08:00"), record.apply("2024-01-01T00:00:00Z"))
                .fastPathCount())
        .isEqualTo(SUPPORTED);
  }

  @Test
  void anUnbuiltElementSchemaIsPlannedOnceAndCheckedPerRow() throws Exception {
    SchemaBuilder element = SchemaBuilder.int64();
    TestTable table = TestTable.of("t", Schema.INT32_SCHEMA, array(element));
    SourceRecord record = table.insert(1, List.of(1_001L));
    assertThat(stock.check(record, record, record).hitCount()).isEqualTo(2 * SUPPORTED);

    if (SUPPORTED > 0) {
      CachingDeserializer cached = CachingDeserializer.wrap(new StandInDeserializer());
      cached.deserialize(record);
      element.name(io.debezium.time.MicroTimestamp.SCHEMA_NAME);
      assertThat(Events.describe(cached.deserialize(record)))
          .isEqualTo(Events.describe(new StandInDeserializer().deserialize(record)));
      assertThat(cached.stats().handOverCounts())
          .isEqualTo(Map.of(HandOverReason.UNUSUAL_VALUE, 1L));
    }
  }

  @Test
  void anOverrideKeepsItsEffect() throws Exception {
    TestTable table =
        TestTable.of(
            "t",
            array(Schema.INT32_SCHEMA),
            SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.INT32_SCHEMA).build());
    DeserializerStats stats =
        Differential.of(
                mode ->
                    new StandInDeserializer(new DebeziumSchemaDataTypeInference(), mode) {
                      @Override
                      protected Object convertToArray(Object value, Schema schema)
                          throws Exception {
                        return super.convertToArray(List.of(7), schema);
                      }

                      @Override
                      protected Object convertToMap(Object value, Schema schema) {
                        return null;
                      }
                    })
            .run(
                List.of(table.insert(List.of(1, 2), Map.of("a", 1))),
                Differential.Cache.WARM,
                DebeziumChangelogMode.ALL,
                false);
    assertThat(stats.fastPathCount()).isEqualTo(2 * SUPPORTED);
  }

  @Test
  void aNullElementIsAnUnusualValueWhereStockRefusesIt() throws Exception {
    TestTable table =
        TestTable.of(
            "t", array(Schema.OPTIONAL_INT32_SCHEMA), array(array(Schema.OPTIONAL_INT32_SCHEMA)));
    List<Integer> holes = Arrays.asList(1, null);
    DeserializerStats stats =
        stock.check(table.insert(holes, null), table.insert(null, List.of(holes)));
    if (SUPPORTED == 1) {
      // Flink CDC 3.6 takes a NULL element, but no array of arrays.
      assertThat(stats.handOverCounts())
          .isEqualTo(Map.of(HandOverReason.UNUSUAL_VALUE, Release.atLeast("3.6") ? 1L : 2L));
    } else {
      assertThat(stats.fastPathCount()).isZero();
    }
  }

  private static Schema array(Schema element) {
    return SchemaBuilder.array(element).optional().build();
  }
}
