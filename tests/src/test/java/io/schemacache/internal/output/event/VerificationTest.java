package io.schemacache.internal.output.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.debezium.time.ZonedTimestamp;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.RecordedMetrics;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.Stock;
import io.schemacache.testkit.TestTable;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerificationTest {
  private static final String TIME = "2024-01-01T00:00:00Z";
  private final TestTable table =
      TestTable.of(
          "orders",
          Schema.INT32_SCHEMA,
          Schema.BYTES_SCHEMA,
          Schema.STRING_SCHEMA,
          ZonedTimestamp.schema());
  private final StandInDeserializer bare = new StandInDeserializer();

  @Test
  void everyNthRecordIsComparedAndBlobsComeThroughIntact() throws Exception {
    CachingDeserializer cached =
        CachingDeserializer.builder(new StandInDeserializer()).verifyEvery(3).build();
    for (int i = 0; i < 10; i++) {
      assertSameAsStock(cached);
    }
    assertThat(cached.stats().verifiedCount()).isEqualTo(3);
    assertThat(cached.stats().fastPathCount()).isEqualTo(10);
    assertThat(cached.stats().mismatchCount()).isZero();
  }

  @Test
  void verificationIsOffByDefault() throws Exception {
    CachingDeserializer cached = CachingDeserializer.wrap(new StandInDeserializer());
    assertSameAsStock(cached);
    assertThat(cached.stats().verifiedCount()).isZero();
  }

  /** The row is 8 bytes of null bits, four slots, then 16, 16 and 8 variable bytes. */
  @ParameterizedTest
  @CsvSource({
    "1, column c0",
    "8, column c0",
    "20, column c1",
    "41, column c1",
    "55, column c1",
    "58, column c2",
    "73, column c3",
    "0, outside the columns"
  })
  void aDifferenceIsCaughtAndTheFastPathLeftForGood(int corruptByte, String where)
      throws Exception {
    CachingDeserializer cached =
        whereStock((row, converted) -> converted.getSegments()[0].getArray()[corruptByte] ^= 1);
    RecordedMetrics metrics = new RecordedMetrics();
    cached.registerMetrics(metrics);
    assertThat(metrics.value("fastPathEnabled")).isOne();

    List<String> log =
        Logs.of(
            () -> {
              for (int i = 0; i < 3; i++) {
                assertSameAsStock(cached);
              }
            });

    assertThat(log)
        .singleElement()
        .asString()
        .contains("ERROR", "table db.orders, " + where + ".")
        .doesNotContain("secret");
    assertThat(cached.stats().mismatchCount()).isOne();
    assertThat(cached.stats().fastPathCount()).isZero();
    assertThat(metrics.value("mismatchCount")).isOne();
    assertThat(metrics.value("fastPathEnabled")).isZero();
    assertThat(metrics.value("reason.verification_failed.handOverCount")).isEqualTo(3);
  }

  @Test
  void aFaultInTheBeforeImageAloneIsNamedToo() throws Exception {
    Struct before = table.row(1, new byte[0], "old", TIME);
    Struct after = table.row(1, new byte[0], "new", TIME);
    CachingDeserializer cached =
        whereStock(
            (row, converted) ->
                converted.getSegments()[0].getArray()[24] ^= (byte) (row.equals(before) ? 1 : 0));
    SourceRecord update = table.change("u", before, after);
    List<String> log =
        Logs.of(
            () ->
                assertThat(Events.describe(cached.deserialize(update)))
                    .isEqualTo(Events.describe(bare.deserialize(update))));
    assertThat(log).singleElement().asString().contains("table db.orders, column c2.");
  }

  @Test
  void aRowWhereStockThrowsIsADifference() throws Exception {
    CachingDeserializer cached =
        whereStock(
            (row, converted) -> {
              if (row.getString("c2").equals("never")) {
                throw new DateTimeException("never");
              }
            });
    cached.deserialize(table.insert(1, new byte[0], "", TIME));
    assertThatThrownBy(() -> cached.deserialize(table.insert(1, new byte[0], "never", TIME)))
        .isInstanceOf(DateTimeException.class);
    assertThat(cached.stats().mismatchCount()).isOne();
  }

  @Test
  void metadataThatThrowsIsNoDifference() throws Exception {
    CachingDeserializer cached =
        CachingDeserializer.builder(
                new StandInDeserializer() {
                  @Override
                  protected Map<String, String> getMetadata(SourceRecord record) {
                    throw new IllegalStateException("no metadata");
                  }
                })
            .verifyEvery(1)
            .build();
    List<String> log =
        Logs.of(
            () -> assertThatThrownBy(() -> assertSameAsStock(cached)).hasMessage("no metadata"));
    assertThat(log).singleElement().asString().contains("fast path is on");
    assertThat(cached.stats().mismatchCount()).isZero();
  }

  @AfterEach
  void restoreStock() {
    Stock.staticConverters().clear();
  }

  /** Makes stock differ from the encoder, by a converter in stock's static map. */
  @SuppressWarnings("unchecked")
  private CachingDeserializer whereStock(BiConsumer<Struct, BinaryRecordData> change)
      throws Exception {
    restoreStock();
    bare.deserialize(table.insert(1, new byte[0], "", TIME));
    ((Map<DataType, DeserializationRuntimeConverter>) Stock.staticConverters())
        .replaceAll(
            (type, converter) ->
                (row, schema) -> {
                  Object converted = converter.convert(row, schema);
                  change.accept((Struct) row, (BinaryRecordData) converted);
                  return converted;
                });
    CachingDeserializer cached =
        CachingDeserializer.builder(new StandInDeserializer()).verifyEvery(1).build();
    cached.registerMetrics(new RecordedMetrics()); // Logs the start-up line.
    return cached;
  }

  private void assertSameAsStock(CachingDeserializer cached) throws Exception {
    Supplier<SourceRecord> record =
        () -> table.insert(7, ByteBuffer.wrap("secret blob".getBytes(UTF_8)), "secret text", TIME);
    assertThat(Events.describe(cached.deserialize(record.get())))
        .isEqualTo(Events.describe(bare.deserialize(record.get())));
  }
}
