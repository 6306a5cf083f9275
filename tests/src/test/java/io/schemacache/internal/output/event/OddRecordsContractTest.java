package io.schemacache.internal.output.event;

import static io.schemacache.HandOverReason.UNSUPPORTED_COLUMN;
import static io.schemacache.HandOverReason.UNUSUAL_RECORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.debezium.data.VariableScaleDecimal;
import io.debezium.time.MicroTimestamp;
import io.debezium.time.ZonedTimestamp;
import io.schemacache.HandOverReason;
import io.schemacache.internal.reflect.PrevalidatedStruct;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.DeserializerStats;
import io.schemacache.testkit.Capture;
import io.schemacache.testkit.Differential;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Stock;
import io.schemacache.testkit.TestTable;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** Records that a MySQL stream seldom or never has. Each must act as in stock. */
class OddRecordsContractTest {
  private final Differential stock = Differential.ofStock();
  private final TestTable table =
      TestTable.of("t", Schema.INT32_SCHEMA, Schema.OPTIONAL_STRING_SCHEMA);

  @Test
  void tombstonesAndHeartbeatsAreNoHandOvers() throws Exception {
    Schema heartbeat =
        SchemaBuilder.struct()
            .name("io.debezium.connector.common.Heartbeat")
            .field("ts_ms", Schema.INT64_SCHEMA)
            .build();
    DeserializerStats stats =
        stock.check(
            new SourceRecord(Map.of(), Map.of(), "server.db.t", null, null),
            new SourceRecord(
                Map.of(),
                Map.of(),
                "__debezium-heartbeat.server",
                heartbeat,
                new Struct(heartbeat).put("ts_ms", 1L)),
            new SourceRecord(Map.of(), Map.of(), "server.db.t", Schema.STRING_SCHEMA, "no struct"));
    assertThat(stats.handOverCount() + stats.fastPathCount() + stats.missCount()).isZero();
  }

  @Test
  void truncatesUnknownOperationsAndMissingImagesAreHandedOver() throws Exception {
    Struct row = table.row(1, "a");
    DeserializerStats stats =
        stock.check(
            table.change("t", null, null),
            table.change("?", row, row),
            table.change("u", null, row),
            table.change("u", row, null),
            table.change("d", null, null),
            table.change("c", null, null));
    assertThat(stats.handOverCounts()).isEqualTo(Map.of(UNUSUAL_RECORD, 6L));
  }

  @Test
  void aStructOfAnotherSchemaThanItsEnvelopesIsHandedOver() throws Exception {
    Schema swapped =
        SchemaBuilder.struct()
            .field("c1", Schema.STRING_SCHEMA)
            .field("c0", Schema.INT32_SCHEMA)
            .build();
    SourceRecord foreign = new TestTable("t", swapped).insert("a", 1);
    SourceRecord mislabelled =
        new SourceRecord(
            Map.of(),
            Map.of(),
            foreign.topic(),
            table.insert(1, "a").valueSchema(),
            foreign.value());
    Struct twin = TestTable.of("t", Schema.INT32_SCHEMA, Schema.OPTIONAL_STRING_SCHEMA).row(2, "b");
    DeserializerStats stats =
        stock.check(table.insert(1, "a"), mislabelled, table.change("c", null, twin));
    assertThat(stats.handOverCounts()).isEqualTo(Map.of(UNUSUAL_RECORD, 2L));
  }

  @Test
  void onlyOurOwnSubclassOfStructIsServed() throws Exception {
    Struct ours = new PrevalidatedStruct(table.schema()).put("c0", 1);
    Struct foreign = new Struct(table.schema()) {}.put("c0", 1);

    assertThat(stock.check(table.change("c", null, ours)).fastPathCount()).isOne();
    assertThat(stock.check(table.change("c", null, foreign)).handOverCounts())
        .isEqualTo(Map.of(UNUSUAL_RECORD, 1L));
  }

  @Test
  void beforeAndAfterMayHaveDifferentSchemas() throws Exception {
    TestTable wider =
        TestTable.of("t", Schema.INT64_SCHEMA, Schema.STRING_SCHEMA, Schema.BOOLEAN_SCHEMA);
    TestTable mixed = new TestTable("t", table.schema(), wider.schema());
    DeserializerStats stats =
        stock.check(mixed.change("u", table.row(1, "a"), wider.row(5_000_000_000L, "b", true)));
    assertThat(stats.fastPathCount()).isOne();
    assertThat(stats.missCount()).isEqualTo(2);
  }

  @Test
  void oneObjectInColumnsOfTwoKindsIsWrittenAsEach() throws Exception {
    TestTable text = TestTable.of("t", Schema.STRING_SCHEMA);
    TestTable time = TestTable.of("t", ZonedTimestamp.schema());
    String value = "2024-02-29T12:34:56Z";
    SourceRecord update =
        new TestTable("t", text.schema(), time.schema())
            .change("u", text.row(value), time.row(value));

    assertThat(stock.check(update).fastPathCount()).isOne();
  }

  @Test
  void anOperationThatIsNoTextFailsAsInStock() {
    Schema envelope = SchemaBuilder.struct().field("op", Schema.INT32_SCHEMA).build();
    SourceRecord record =
        new SourceRecord(
            Map.of(), Map.of(), "server.db.t", envelope, new Struct(envelope).put("op", 1));

    DebeziumEventDeserializationSchema bare = Stock.create(DebeziumChangelogMode.ALL);
    CachingDeserializer cached = Stock.decorate(bare).build();

    assertThat(catchThrowable(() -> cached.deserializeDataChangeRecord(record)))
        .hasToString(catchThrowable(() -> bare.deserializeDataChangeRecord(record)).toString());
  }

  @Test
  void aSchemaBuilderThatChangesIsNeverServedFromTheCache() throws Exception {
    SchemaBuilder column = SchemaBuilder.int64();
    SchemaBuilder row = SchemaBuilder.struct().optional().field("a", Schema.INT32_SCHEMA);
    TestTable mutableRow = new TestTable("row", row);
    TestTable mutableColumn = TestTable.of("column", column);
    DebeziumEventDeserializationSchema bare = Stock.create(DebeziumChangelogMode.ALL);
    CachingDeserializer cached = Stock.decorate(Stock.create(DebeziumChangelogMode.ALL)).build();
    stock.check(mutableRow.insert(1), mutableColumn.insert(1L));
    cached.deserialize(mutableRow.insert(1));
    cached.deserialize(mutableColumn.insert(1L));

    row.field("b", Schema.STRING_SCHEMA);
    column.name(MicroTimestamp.SCHEMA_NAME);

    for (SourceRecord record :
        List.of(mutableRow.insert(1, "added"), mutableColumn.insert(1_001L))) {
      assertThat(Events.describe(cached.deserialize(record)))
          .isEqualTo(Events.describe(bare.deserialize(record)));
    }
    assertThat(cached.stats().size()).isZero();
  }

  @Test
  void nestedStructsAreHandedOver() throws Exception {
    TestTable inner = TestTable.of("inner", Schema.BYTES_SCHEMA);
    TestTable outer = TestTable.of("t", Schema.INT32_SCHEMA, inner.schema());
    DeserializerStats stats =
        stock.check(
            outer.insert(1, inner.row(ByteBuffer.wrap(new byte[9]))), outer.insert(2, null));
    assertThat(stats.handOverCounts()).isEqualTo(Map.of(UNSUPPORTED_COLUMN, 2L));
  }

  @Test
  void arraysAndMapsGoThroughTheirConvertersWhereTheReleaseHasThem() throws Exception {
    TestTable arrays =
        TestTable.of(
            "arrays", SchemaBuilder.array(Schema.OPTIONAL_INT32_SCHEMA).optional().build());
    TestTable maps =
        TestTable.of("maps", SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.INT32_SCHEMA).build());
    DeserializerStats stats =
        stock.check(
            arrays.insert(List.of(1, 2)),
            arrays.insert(Arrays.asList(1, null)),
            arrays.insert((Object) null),
            maps.insert(Map.of("a", 1)));
    // Flink CDC 3.5 throws on the null element, and earlier releases on all four.
    assertThat(stats.handOverCounts())
        .isEqualTo(
            Release.atLeast("3.6")
                ? Map.of()
                : Release.atLeast("3.5")
                    ? Map.of(HandOverReason.UNUSUAL_VALUE, 1L)
                    : Map.of(HandOverReason.FAILURE, 4L));
    assertThat(stats.fastPathCount()).isEqualTo(4 - stats.handOverCount());
  }

  @Test
  void variableScaleDecimalsAreHandedOver() throws Exception {
    Schema schema = VariableScaleDecimal.optionalSchema();
    TestTable numbers = TestTable.of("t", schema);
    DeserializerStats stats =
        stock.check(
            numbers.insert(new Struct(schema).put("scale", 1).put("value", new byte[] {15})),
            numbers.insert(
                new Struct(schema)
                    .put("scale", 5)
                    .put("value", BigInteger.TEN.pow(25).toByteArray())),
            numbers.insert((Object) null));
    assertThat(stats.handOverCounts()).isEqualTo(Map.of(UNSUPPORTED_COLUMN, 3L));
  }

  @Test
  void aValueOfTheWrongClassIsHandedOver() throws Exception {
    SourceRecord record = table.insert(1, "a");
    ((Struct) record.value())
        .getStruct("after")
        .put(new Field("c0", 0, Schema.STRING_SCHEMA), "17");
    assertThat(stock.check(record).handOverCounts()).isEqualTo(Map.of(HandOverReason.FAILURE, 1L));
  }

  @Test
  void aTableWithNoColumnsHasEmptyRows() throws Exception {
    assertThat(stock.check(TestTable.of("t").insert()).fastPathCount()).isOne();
  }

  @Test
  void aRecordThatThrowsLeavesTheNextOneUnharmed() throws Exception {
    TestTable timed = TestTable.of("t", Schema.OPTIONAL_STRING_SCHEMA, ZonedTimestamp.schema());
    SourceRecord bad = timed.insert("a long text that fills the scratch space", "never");
    DeserializerStats stats =
        stock.check(
            bad,
            timed.insert(null, "2024-01-01T00:00:00Z"),
            bad,
            timed.insert("short one", "2024-01-01T00:00:00Z"));
    assertThat(stats.fastPathCount()).isEqualTo(2);
  }

  @Test
  void anEmittedRowNeverChanges() throws Exception {
    CachingDeserializer cached = Stock.decorate(Stock.create(DebeziumChangelogMode.ALL)).build();
    byte[] blob = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    List<? extends Event> first =
        cached.deserialize(TestTable.of("blobs", Schema.BYTES_SCHEMA).insert((Object) blob));
    List<String> emitted = Events.describe(first);
    Arrays.fill(blob, (byte) 0);
    for (SourceRecord record : Capture.records()) {
      cached.deserialize(record);
    }
    assertThat(Events.describe(first)).isEqualTo(emitted);
  }
}
