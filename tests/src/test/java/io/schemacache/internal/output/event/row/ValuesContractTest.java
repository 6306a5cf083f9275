package io.schemacache.internal.output.event.row;

import static io.schemacache.testkit.TestTable.decimal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.debezium.data.Bits;
import io.debezium.time.MicroTimestamp;
import io.debezium.time.ZonedTimestamp;
import io.schemacache.HandOverReason;
import io.schemacache.internal.output.event.delegate.SubclassContractTest;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.DeserializerStats;
import io.schemacache.testkit.Capture;
import io.schemacache.testkit.Differential;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Stock;
import io.schemacache.testkit.TestTable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.data.LocalZonedTimestampData;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.flink.cdc.runtime.serializer.data.writer.BinaryWriter;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real records and reported values, against stock and against literals. */
class ValuesContractTest {
  private static final Schema ZONED = ZonedTimestamp.builder().optional().build();
  private final Differential stock = Differential.ofStock();

  @Test
  void theClassPathHoldsTheReleaseThatTheBuildNamed() {
    for (Class<?> type :
        List.of(DebeziumEventDeserializationSchema.class, BinaryWriter.class, TableId.class)) {
      assertThat(Release.locationOf(type).getPath()).endsWith("-" + Release.name() + ".jar");
    }
    if (!Stock.isOfficial()) {
      assertThat(
              getClass().getResource("/com/github/benmanes/caffeine/cache/Cache.class").getPath())
          .contains("caffeine-" + System.getProperty("caffeine.release", "2.9.3") + ".jar");
    }
  }

  @Test
  void theCaptureTakesTheFastPath() throws Exception {
    DeserializerStats stats = stock.check(Capture.records());
    assertThat(stats.handOverCounts()).isEmpty();
    assertThat(stats.fastPathCount()).isEqualTo(Capture.DATA_CHANGES);
    assertThat(stats.missCount()).isEqualTo(3);
    assertThat(stats.invalidationCount()).isEqualTo(2);
  }

  @Test
  void nullInAColumnWithADefaultStaysNull() throws Exception {
    TestTable table =
        TestTable.of(
            "t",
            SchemaBuilder.int32().optional().defaultValue(42).build(),
            SchemaBuilder.string().optional().defaultValue("dflt").build(),
            ZonedTimestamp.builder().optional().defaultValue("2020-01-02T03:04:05.123456Z").build(),
            ZonedTimestamp.builder().optional().defaultValue("2020-01-02T03:04:05+08:00").build());
    RecordData row = fastRows(table.insert(null, null, null, null)).get(0);
    assertThat(IntStream.range(0, 4).filter(row::isNullAt)).containsExactly(0, 1, 2, 3);
  }

  @Test
  void aFractionSurvivesAfterAWholeSecond() throws Exception {
    TestTable table = TestTable.of("t", ZONED);
    List<RecordData> rows =
        fastRows(table.insert("2024-01-01T00:00:00Z"), table.insert("2024-01-01T00:00:00.123456Z"));
    assertThat(rows.get(0).getLocalZonedTimestampData(0, 6))
        .isEqualTo(LocalZonedTimestampData.fromEpochMillis(1_704_067_200_000L, 0));
    assertThat(rows.get(1).getLocalZonedTimestampData(0, 6))
        .isEqualTo(LocalZonedTimestampData.fromEpochMillis(1_704_067_200_123L, 456_000));
  }

  @Test
  void theLastMicrosecondOf1969IsWrittenOrThrowsAsInStock() throws Exception {
    SourceRecord record = TestTable.of("t", MicroTimestamp.schema()).insert(-1L);
    if (Release.atLeast("3.4")) {
      assertThat(fastRows(record).get(0).getTimestamp(0, 6))
          .isEqualTo(TimestampData.fromMillis(-1, 999_000));
    } else {
      assertThat(stock.check(record).handOverCounts())
          .isEqualTo(Map.of(HandOverReason.UNUSUAL_VALUE, 1L));
      assertThatThrownBy(() -> decorated().deserialize(record))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void aDecimalIsRescaledRoundedHalfUpAndNullOnOverflow() throws Exception {
    TestTable table =
        TestTable.of(
            "t",
            decimal(20, 4).build(),
            decimal(4, 2).build(),
            decimal(4, 2).build(),
            decimal(4, 2).build());
    RecordData row =
        fastRows(
                table.insert(
                    new BigDecimal("1.5"),
                    new BigDecimal("123.45"),
                    new BigDecimal("-1.005"),
                    new BigDecimal("99.995")))
            .get(0);
    assertThat(row.getDecimal(0, 20, 4).toString()).isEqualTo("1.5000");
    assertThat(row.isNullAt(1)).isTrue();
    assertThat(row.getDecimal(2, 4, 2).toString()).isEqualTo("-1.01");
    assertThat(row.isNullAt(3)).isTrue();
  }

  @Test
  void theLargestUnsignedBigintKeepsItsDigits() throws Exception {
    RecordData row =
        fastRows(
                TestTable.of("t", Decimal.schema(0)).insert(new BigDecimal("18446744073709551615")))
            .get(0);
    assertThat(row.getDecimal(0, 20, 0).toString()).isEqualTo("18446744073709551615");
  }

  @Test
  void nineBitsAreTwoBytes() throws Exception {
    RecordData row =
        fastRows(TestTable.of("t", Bits.schema(9)).insert((Object) new byte[] {-1, 1})).get(0);
    assertThat(row.getBinary(0)).containsExactly(-1, 1);
  }

  @Test
  void anUnpairedSurrogateBecomesAQuestionMark() throws Exception {
    RecordData row = fastRows(TestTable.of("t", Schema.STRING_SCHEMA).insert("a\ud83db")).get(0);
    assertThat(row.getString(0).toString()).isEqualTo("a?b");
  }

  @Test
  void aColumnWidenedWithNoEventKeepsItsValue() throws Exception {
    List<RecordData> rows =
        fastRows(
            TestTable.of("t", Schema.INT32_SCHEMA).insert(1),
            TestTable.of("t", Schema.INT64_SCHEMA).insert(5_000_000_000L));
    assertThat(rows.get(1).getLong(0)).isEqualTo(5_000_000_000L);
  }

  @Test
  void aBlobArrivesWholeWhenALaterColumnHandsTheRecordOver() throws Exception {
    SourceRecord record =
        TestTable.of("t", Schema.BYTES_SCHEMA, ZONED)
            .insert(ByteBuffer.wrap(new byte[] {1, 2, 3}), "2024-01-01T08:00:00+08:00");
    assertThat(stock.check(record).handOverCounts())
        .isEqualTo(Map.of(HandOverReason.UNUSUAL_VALUE, 1L));
    assertThat(after(decorated(), record).getBinary(0)).containsExactly(1, 2, 3);
  }

  @Test
  void aSharedBufferIsConsumedAsInStock() throws Exception {
    TestTable table = TestTable.of("t", Schema.BYTES_SCHEMA);
    ByteBuffer acrossRecords = ByteBuffer.wrap(new byte[] {1, 2, 3});
    Struct acrossImages = table.row(ByteBuffer.wrap(new byte[] {4, 5}));
    DeserializerStats stats =
        stock.check(
            table.insert(acrossRecords),
            table.insert(acrossRecords),
            table.change("u", acrossImages, acrossImages));
    assertThat(stats.fastPathCount()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2016-12-31T23:59:60Z",
        "2024-01-01T00:00Z",
        "infinity",
        "",
        "2023-02-29T00:00:00Z",
        "2024-01-01T24:00:00Z",
        "2024-01-01t00:00:00z",
        "2024-01-01T00:00:00.Z",
        "+10000-01-01T00:00:00Z",
        "2024-01-01T00:00:00.1234567890Z"
      })
  void anOddTimestampTextIsLeftToStock(String text) throws Exception {
    TestTable table = TestTable.of("t", ZONED);
    DeserializerStats stats = stock.check(table.insert("2024-01-01T00:00:00Z"), table.insert(text));
    assertThat(stats.handOverCounts()).isEqualTo(Map.of(HandOverReason.UNUSUAL_VALUE, 1L));
  }

  @Test
  void nullThrowsAsInStockWhenTheDefaultDoesNotParse() throws Exception {
    TestTable table =
        TestTable.of(
            "t", ZonedTimestamp.builder().optional().defaultValue("0000-00-00 00:00:00").build());
    DeserializerStats stats =
        stock.check(table.insert("2024-01-01T00:00:00Z"), table.insert((Object) null));
    assertThat(stats.handOverCounts()).isEqualTo(Map.of(HandOverReason.UNUSUAL_VALUE, 1L));
  }

  @Test
  void aRowLargerThanTheScratchSpaceLeavesTheNextOneRight() throws Exception {
    TestTable table = TestTable.of("t", Schema.STRING_SCHEMA, Schema.BYTES_SCHEMA);
    DeserializerStats stats =
        stock.run(
            List.of(
                table.insert("世x".repeat(400_001), new byte[1_500_001]),
                table.insert("small one", new byte[9])),
            Differential.Cache.WARM,
            DebeziumChangelogMode.ALL,
            false);
    assertThat(stats.fastPathCount()).isEqualTo(4);
  }

  @Test
  void largeValuesOfEveryKindKeepTheirPlacesAmongSmallOnes() throws Exception {
    TestTable table =
        TestTable.of(
            "t",
            Schema.STRING_SCHEMA,
            Schema.BYTES_SCHEMA,
            Schema.STRING_SCHEMA,
            ZONED,
            Schema.BYTES_SCHEMA,
            Decimal.schema(0),
            Schema.STRING_SCHEMA,
            Schema.STRING_SCHEMA);
    Random random = new Random(1);
    List<SourceRecord> records = new ArrayList<>();
    for (int size : new int[] {4_000, 262_100, 524_180, 524_199, 524_200, 524_201, 600_001}) {
      byte[] blob = new byte[size];
      random.nextBytes(blob);
      String text = "x".repeat(size - 3);
      Supplier<Struct> row =
          () ->
              table.row(
                  "eight by",
                  blob,
                  "short",
                  "2024-01-01T00:00:00.5Z",
                  ByteBuffer.wrap(blob, 1, size - 2),
                  BigDecimal.TEN.pow(19),
                  text,
                  "the last one");
      records.add(table.change("u", row.get(), row.get()));
    }
    assertThat(
            stock
                .run(records, Differential.Cache.VERIFYING, DebeziumChangelogMode.ALL, false)
                .fastPathCount())
        .isEqualTo(7);
    assertThat(
            Differential.of(SubclassContractTest.Everything::new)
                .declaringThatInferenceIgnoresValues()
                .run(records, Differential.Cache.WARM, DebeziumChangelogMode.ALL, false)
                .fastPathCount())
        .isEqualTo(14);
  }

  @Test
  void aHandOverAfterALargeValueLeavesTheNextRowRight() throws Exception {
    TestTable table = TestTable.of("t", Schema.BYTES_SCHEMA, ZONED);
    assertThat(
            stock
                .check(
                    table.insert(new byte[600_000], "2024-01-01T08:00:00+08:00"),
                    table.insert(new byte[9], "2024-01-01T00:00:00Z"))
                .fastPathCount())
        .isOne();
  }

  @ParameterizedTest
  @ValueSource(ints = {Integer.MIN_VALUE, Integer.MAX_VALUE})
  void aZeroWithAnExtremeScaleIsLeftToStock(int scale) throws Exception {
    SourceRecord record =
        TestTable.of("t", decimal(10, 2).build()).insert(BigDecimal.valueOf(0, scale));
    assertThat(stock.check(record).handOverCounts())
        .isEqualTo(Map.of(HandOverReason.UNUSUAL_VALUE, 1L));
  }

  /**
   * Checks the records against stock, then returns their rows, which the fast path must have made.
   */
  private List<RecordData> fastRows(SourceRecord... records) throws Exception {
    assertThat(stock.check(records).fastPathCount()).isEqualTo(records.length);
    CachingDeserializer cached = decorated();
    List<RecordData> rows = new ArrayList<>();
    for (SourceRecord record : records) {
      rows.add(after(cached, record));
    }
    return rows;
  }

  private static CachingDeserializer decorated() {
    return Stock.decorate(Stock.create(DebeziumChangelogMode.ALL)).build();
  }

  private static RecordData after(CachingDeserializer cached, SourceRecord record)
      throws Exception {
    return ((DataChangeEvent) cached.deserialize(record).get(0)).after();
  }
}
