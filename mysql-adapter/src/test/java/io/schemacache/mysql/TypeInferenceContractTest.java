package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.time.ZonedTimestamp;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.GeometryAsText;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.TestTable;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.flink.util.InstantiationUtil;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

class TypeInferenceContractTest {
  static class Counting extends GeometryAsText {
    int rows;

    @Override
    protected DataType inferStruct(Object value, Schema schema) {
      rows++;
      return super.inferStruct(value, schema);
    }
  }

  @Property(seed = "3")
  void givesExactlyStocksTypesAndExceptions(
      @ForAll Random random, @ForAll @IntRange(min = 1, max = 40) int width, @ForAll boolean odd)
      throws Exception {
    SchemaDataTypeInference stock = new GeometryAsText();
    SchemaDataTypeInference cached =
        InstantiationUtil.clone(
            CachingTypeInference.builder(stock).inferenceIgnoresValues(true).build());
    RandomTable table = new RandomTable("t", random.nextLong(), width, odd);
    for (int i = 0; i < 30; i++) {
      Struct row = table.row(random);
      assertThat(outcome(cached, row)).isEqualTo(outcome(stock, row));
    }
  }

  @Example
  void infersOncePerTimestampPrecision() {
    Counting stock = new Counting();
    CachingTypeInference cached =
        CachingTypeInference.builder(stock).inferenceIgnoresValues(true).build();
    TestTable table = TestTable.of("t", ZonedTimestamp.schema());
    List<DataType> types =
        Stream.of("00", "01", "00.5", "01.25", "00.000001", "02")
            .map(
                second ->
                    cached
                        .infer(table.row("2024-01-01T00:00:" + second + "Z"), table.schema())
                        .getChildren()
                        .get(0))
            .toList();
    assertThat(types)
        .isEqualTo(
            Stream.of(0, 0, 3, 3, 6, 0)
                .map(digits -> DataTypes.TIMESTAMP_LTZ(digits).notNull())
                .toList());
    assertThat(stock.rows).isEqualTo(3);
  }

  @Example
  void leavesAnUnknownClassUncachedAndSaysSo() throws Exception {
    Counting unknown = new Counting();
    TestTable table = TestTable.of("t", Schema.INT32_SCHEMA);
    List<String> log =
        Logs.of(
            () -> {
              CachingTypeInference cached = CachingTypeInference.wrap(unknown);
              cached.infer(table.row(1), table.schema());
              cached.infer(table.row(2), table.schema());
            });
    assertThat(unknown.rows).isEqualTo(2);
    assertThat(log).singleElement().asString().contains("Counting", "uncached");
  }

  @Example
  void servesADeserializerThroughItsConstructor() throws Exception {
    CachingTypeInference inference =
        CachingTypeInference.wrap(new DebeziumSchemaDataTypeInference());
    TestTable table = TestTable.of("t", Schema.INT32_SCHEMA);
    SourceRecord update = table.change("u", table.row(1), table.row(2));
    StandInDeserializer own = new StandInDeserializer(inference, DebeziumChangelogMode.ALL);
    assertThat(Events.describe(own.deserialize(update)))
        .isEqualTo(Events.describe(new StandInDeserializer().deserialize(update)));
    assertThat(inference.stats().hitCount()).isOne();
    assertThat(CachingDeserializer.wrap(own).stats().isFastPathEnabled()).isTrue();
  }

  private static Object outcome(SchemaDataTypeInference inference, Struct row) {
    try {
      return inference.infer(row, row.schema());
    } catch (RuntimeException e) {
      return e.toString();
    }
  }
}
