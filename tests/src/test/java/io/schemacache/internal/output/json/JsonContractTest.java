package io.schemacache.internal.output.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.HandOverReason;
import io.schemacache.internal.reflect.StructValues;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.testkit.RandomTable;
import io.schemacache.testkit.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.cdc.debezium.JsonDebeziumDeserializationSchema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The JSON plans against stock's deserializer, which runs Connect's {@code JsonConverter}. */
class JsonContractTest {
  private final Subtask subtask = new Subtask(CacheOptions.DEFAULTS);

  @ParameterizedTest
  @CsvSource({"false, BASE64", "true, base64", "false, numeric", "true, NUMERIC"})
  void randomRecordsGiveStocksText(boolean includeSchema, String decimals) throws Exception {
    JsonDebeziumDeserializationSchema stock =
        new JsonDebeziumDeserializationSchema(includeSchema, Map.of("decimal.format", decimals));
    PlannedJson ours = new PlannedJson(stock, subtask);
    JsonConverter converter = new JsonConverter();
    converter.configure(Map.of("schemas.enable", includeSchema, "decimal.format", decimals), false);
    Random random = new Random(decimals.hashCode());
    int written = 0;

    for (int seed = 0; seed < 300; seed++) {
      RandomTable table =
          new RandomTable("t" + seed, random.nextLong(), 1 + random.nextInt(6), seed % 2 == 0);
      for (int i = 0; i < 8; i++) {
        SourceRecord record = table.change(random);
        fillDefaults((Struct) record.value());
        byte[] expected;
        try {
          expected =
              converter.fromConnectData(record.topic(), record.valueSchema(), record.value());
        } catch (RuntimeException refused) {
          assertThatThrownBy(() -> textOf(ours, record)).hasSameClassAs(refused);
          continue;
        }
        assertThat(textOf(ours, record)).isEqualTo(new String(expected, UTF_8));
        written++;
      }
    }

    assertThat(subtask.counters.get(Count.FAST_RECORDS)).isEqualTo(written).isGreaterThan(1_000);
  }

  @Test
  void everyCharacterIsEscapedAsStockDoes() throws Exception {
    String all = new String(IntStream.range(0, 0x10000).toArray(), 0, 0x10000);
    TestTable table =
        new TestTable(
            "t",
            SchemaBuilder.struct().optional().field("\"\\\n é😀", Schema.STRING_SCHEMA).build());
    JsonConverter converter = new JsonConverter();
    converter.configure(Map.of("schemas.enable", false), false);
    PlannedJson ours = new PlannedJson(new JsonDebeziumDeserializationSchema(), subtask);

    for (SourceRecord record :
        List.of(table.insert(""), table.insert(all), table.insert("é" + all.substring(0x100)))) {
      assertThat(textOf(ours, record))
          .isEqualTo(
              new String(
                  converter.fromConnectData("", record.valueSchema(), record.value()), UTF_8));
    }
    assertThat(subtask.counters.get(Count.FAST_RECORDS)).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "schemas.cache.size, 10, null, ",
    "replace.null.with.default, false, null, ",
    "replace.null.with.default, true, 7, UNKNOWN_SETTING",
    "a.later.setting, on, null, UNKNOWN_SETTING"
  })
  @Tag("json-values")
  void aNullStaysNullUnlessTheDefaultIsAskedFor(
      String key, String value, String written, HandOverReason off) throws Exception {
    SourceRecord record =
        TestTable.of(
                "t", SchemaBuilder.int32().optional().defaultValue(7).build(), Schema.STRING_SCHEMA)
            .insert(null, "订单");
    JsonDebeziumDeserializationSchema stock =
        new JsonDebeziumDeserializationSchema(true, Map.of(key, value));
    PlannedJson ours = new PlannedJson(stock, subtask);

    assertThat(textOf(stock, record)).contains("{\"c0\":7,");
    assertThat(textOf(ours, record))
        .contains("\"default\":7", "{\"c0\":" + written + ",\"c1\":\"订单\"}");
    assertThat(ours.offReason()).isEqualTo(off);
    assertThat(subtask.counters.get(Count.FAST_RECORDS)).isEqualTo(off == null ? 1 : 0);
  }

  /** Leaves no NULL for which stock would write a default. */
  private static void fillDefaults(Struct row) {
    for (Field field : row.schema().fields()) {
      StructValues.of(row)[field.index()] = row.get(field);
      if (row.get(field) instanceof Struct inner) {
        fillDefaults(inner);
      }
    }
  }

  private static String textOf(
      DebeziumDeserializationSchema<String> deserializer, SourceRecord record) throws Exception {
    List<String> texts = new ArrayList<>();
    deserializer.deserialize(record, new ListCollector<>(texts));
    assertThat(texts).hasSize(1);
    return texts.get(0);
  }
}
