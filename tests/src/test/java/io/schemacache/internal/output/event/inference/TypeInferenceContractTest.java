package io.schemacache.internal.output.event.inference;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.time.ZonedTimestamp;
import io.schemacache.internal.output.event.delegate.KnownInference;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.CachingTypeInference;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.GeometryAsText;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.RandomTable;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.TestTable;
import java.math.BigDecimal;
import java.util.Collections;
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
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

public class TypeInferenceContractTest {
  public static class Counting extends GeometryAsText {
    public int rows;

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
  void aValueThatIsNoRowGetsStocksType() {
    CachingTypeInference cached =
        CachingTypeInference.builder(new GeometryAsText()).inferenceIgnoresValues(true).build();

    assertThat(cached.infer(null, Schema.OPTIONAL_INT32_SCHEMA)).isEqualTo(DataTypes.INT());
    assertThat(cached.infer(1L, Schema.OPTIONAL_INT64_SCHEMA)).isEqualTo(DataTypes.BIGINT());
  }

  @Example
  void anUndeclaredInferenceIsNotTrustedForBeingWrapped() {
    assertThat(KnownInference.isKnown(CachingTypeInference.wrap(new Counting()))).isFalse();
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

  @Example
  void aCallThatInfersIsNoHit() {
    TestTable inner = TestTable.of("inner", Schema.INT32_SCHEMA);
    TestTable outer = TestTable.of("outer", inner.schema());
    CachingTypeInference cached = CachingTypeInference.wrap(new DebeziumSchemaDataTypeInference());
    long start = System.nanoTime();
    for (int i = 0; i < 100; i++) {
      cached.infer(outer.row(inner.row(i)), outer.schema());
    }
    assertThat(List.of(cached.stats().hitCount(), cached.stats().missCount()))
        .containsExactly(0L, 100L);
    assertThat(cached.stats().totalLoadTime()).isBetween(1L, System.nanoTime() - start);
  }

  @Example
  void everyTimestampOfAWideTableDecidesItsType() {
    for (int width : new int[] {31, 32, 33}) {
      TestTable table =
          TestTable.of(
              "t", Collections.nCopies(width, ZonedTimestamp.schema()).toArray(Schema[]::new));
      SchemaDataTypeInference stock = new DebeziumSchemaDataTypeInference();
      CachingTypeInference cached = CachingTypeInference.wrap(stock);
      Object[] times = Collections.nCopies(width, "2024-01-01T00:00:00.000000001Z").toArray();
      for (String first : List.of("00Z", "00.1Z", "00.000000001Z", "00Z")) {
        times[0] = "2024-01-01T00:00:" + first;
        assertThat(outcome(cached, table.row(times))).isEqualTo(outcome(stock, table.row(times)));
      }
      assertThat(cached.stats().hitCount()).isOne();
    }
  }

  @Example
  void anyNumberOfTimestampsThatAreNullHalfTheTimeHit() {
    Random random = new Random(1);
    for (int width : new int[] {6, 40, 200}) {
      TestTable table =
          TestTable.of(
              "t",
              Collections.nCopies(width, ZonedTimestamp.builder().optional().build())
                  .toArray(Schema[]::new));
      SchemaDataTypeInference stock = new DebeziumSchemaDataTypeInference();
      CachingTypeInference cached = CachingTypeInference.wrap(stock);
      for (int i = 0; i < 200; i++) {
        Struct row =
            table.row(
                random
                    .ints(width)
                    .mapToObj(n -> n < 0 ? null : "2024-01-01T00:00:00.123Z")
                    .toArray());
        assertThat(outcome(cached, row)).isEqualTo(outcome(stock, row));
      }
      assertThat(cached.stats().missCount()).isLessThan(15);
    }
  }

  @Example
  void aDefaultWhoseEqualsThrowsDoesNoHarm() {
    SchemaDataTypeInference stock = new DebeziumSchemaDataTypeInference();
    CachingTypeInference cached = CachingTypeInference.wrap(stock);
    for (int i = 0; i < 2; i++) {
      @SuppressWarnings("EqualsHashCode")
      BigDecimal hostile =
          new BigDecimal(1) {
            @Override
            public boolean equals(Object other) {
              throw new UnsupportedOperationException();
            }
          };
      Struct row =
          TestTable.of("t", TestTable.decimal(9, 0).defaultValue(hostile).build())
              .row(BigDecimal.ONE);
      assertThat(cached.infer(row, row.schema())).isEqualTo(stock.infer(row, row.schema()));
    }
  }

  @Example
  void unnamedSchemasEachMissOnceAndAMutableOneAlways() {
    CachingTypeInference cached = CachingTypeInference.wrap(new DebeziumSchemaDataTypeInference());
    List<Schema> schemas =
        Stream.of("a", "b", "c", "d")
            .map(name -> SchemaBuilder.struct().field(name, Schema.OPTIONAL_INT32_SCHEMA).build())
            .toList();
    Schema mutable = SchemaBuilder.struct();
    for (int i = 0; i < 5; i++) {
      schemas.forEach(schema -> cached.infer(new Struct(schema), schema));
      cached.infer(new Struct(mutable), mutable);
    }
    assertThat(List.of(cached.stats().hitCount(), cached.stats().missCount()))
        .containsExactly(16L, 9L);
  }

  private static Object outcome(SchemaDataTypeInference inference, Struct row) {
    try {
      return inference.infer(row, row.schema());
    } catch (RuntimeException e) {
      return e.toString();
    }
  }
}
