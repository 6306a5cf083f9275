package io.schemacache.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.CachingTypeInference;
import io.schemacache.testkit.Await;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.TestTable;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is kept and what is let go. {@code benchmarks/run memory} measures the bytes. */
class RetentionTest {
  /** Merges {@code orders_0}, {@code orders_1} and so on into {@code orders}. */
  static class Merging extends StandInDeserializer {
    @Override
    protected TableId getTableId(SourceRecord record) {
      return TableId.tableId("db", super.getTableId(record).getTableName().replaceAll("_\\d+", ""));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 1_000})
  void eachShardOfAMergedTableMissesOnceUntilItsDdl(int count) throws Exception {
    CachingDeserializer cached = CachingDeserializer.builder(new Merging()).maximumSize(1).build();
    List<TestTable> shards = tables("orders_", count, 1);
    for (int round = 0; round < 3; round++) {
      insertIntoEach(cached, shards);
    }
    assertThat(
            List.of(cached.stats().missCount(), cached.stats().hitCount(), cached.stats().size()))
        .containsExactly((long) count, 2L * count, 1L);

    cached.deserialize(shards.get(0).alter());
    assertThat(cached.stats().size()).isZero();
  }

  @Test
  void ddlLetsGoOfTheTablesSchemaAndNoOther() throws Exception {
    CachingDeserializer cached = CachingDeserializer.wrap(new StandInDeserializer());
    cached.deserialize(TestTable.of("kept", Schema.INT32_SCHEMA).insert(1));
    TestTable table = TestTable.of("t", Schema.INT32_SCHEMA);
    WeakReference<Schema> schema = new WeakReference<>(table.schema());
    insertIntoEach(cached, List.of(table, table));
    cached.deserialize(table.alter());
    table = null;
    Await.collection(schema);

    cached.deserialize(TestTable.of("kept", Schema.INT32_SCHEMA).insert(1));
    assertThat(cached.stats().missCount())
        .as("a snapshot's next chunk still finds its twin")
        .isEqualTo(2);
  }

  @Test
  void droppedSchemasLeaveAndLiveOnesStay() throws Exception {
    CachingDeserializer cached = CachingDeserializer.wrap(new Merging());
    List<TestTable> live = tables("orders_", 50, 1);
    insertIntoEach(cached, live);
    insertIntoEach(cached, tables("orders_1", 500, 1));
    insertIntoEach(cached, tables("dead", 1_000, 50));
    int[] next = {0};
    Await.until(
        "the dropped tables to leave",
        () -> {
          System.gc();
          insertIntoEach(cached, tables("new" + next[0]++, 1, 50));
          return cached.stats().size() < 200;
        });
    assertThat(cached.stats().size()).as("2 MiB of the newest are kept").isGreaterThan(100);

    long misses = cached.stats().missCount();
    insertIntoEach(cached, live);
    assertThat(cached.stats().missCount()).isEqualTo(misses);
    assertThat(cached.stats().evictionCount()).isZero();
  }

  @ParameterizedTest
  @MethodSource("largeSchemas")
  void aSchemaOfAnyLargePartIsNotKeptAlive(Supplier<SchemaBuilder> column) throws Exception {
    CachingTypeInference cached = CachingTypeInference.wrap(new DebeziumSchemaDataTypeInference());
    Schema schema = TestTable.of("t", column.get().optional().build()).schema();
    WeakReference<Schema> reference = new WeakReference<>(schema);
    cached.infer(new Struct(schema), schema);
    schema = null;
    Await.collection(reference);
    assertThat(cached.stats().missCount()).isOne();
  }

  static List<Supplier<SchemaBuilder>> largeSchemas() {
    String large = "x".repeat(1 << 20);
    Schema inner = SchemaBuilder.string().doc(large).build();
    return List.of(
        () -> SchemaBuilder.string().name(large),
        () -> SchemaBuilder.string().parameter("allowed", large),
        () -> SchemaBuilder.bytes().defaultValue(new byte[2 << 20]),
        () -> SchemaBuilder.bytes().defaultValue(ByteBuffer.allocate(2 << 20)),
        () -> SchemaBuilder.array(inner),
        () -> SchemaBuilder.map(inner, Schema.STRING_SCHEMA),
        () -> SchemaBuilder.map(Schema.STRING_SCHEMA, inner));
  }

  @Test
  void noValueOfALargeRowStaysReferenced() throws Exception {
    CachingDeserializer cached = CachingDeserializer.wrap(new StandInDeserializer());
    byte[] blob = new byte[1 << 20];
    WeakReference<byte[]> reference = new WeakReference<>(blob);
    cached.deserialize(TestTable.of("t", Schema.BYTES_SCHEMA).insert(ByteBuffer.wrap(blob)));
    blob = null;
    Await.collection(reference);
    assertThat(cached.stats().fastPathCount()).isOne();
  }

  /** One schema under many names weighs as much as many schemas, and is quicker to make. */
  @ParameterizedTest
  @CsvSource({
    "0, 1000, 5000, 4000, 4500",
    "0, 2, 70000, 55000, 65000",
    "5000, 1000, 5000, 5000, 5000"
  })
  void memoryBoundsThePlansUnlessASizeIsSet(
      int maximumSize, int width, int tables, long least, long most) throws Exception {
    Schema schema = tables("t", 1, width).get(0).schema();
    DataType type = new DebeziumSchemaDataTypeInference().infer(new Struct(schema), schema);
    CachingDeserializer.Builder builder =
        CachingDeserializer.builder(
                new StandInDeserializer((row, any) -> type, DebeziumChangelogMode.ALL))
            .inferenceIgnoresValues(true);
    CachingDeserializer cached =
        (maximumSize == 0 ? builder : builder.maximumSize(maximumSize)).build();
    for (int i = 0; i < tables; i++) {
      cached.deserialize(new TestTable("t" + i, schema).insert());
    }
    assertThat(cached.stats().size()).isBetween(least, most);
  }

  @ParameterizedTest
  @CsvSource({"false, 340, 400", "true, 50, 66"})
  void memoryBoundsTheRowTypesAndMoreSoBesideRowPlans(boolean plans, long least, long most) {
    Schema wide = tables("t", 1, 1_000).get(0).schema();
    DataType type = new DebeziumSchemaDataTypeInference().infer(new Struct(wide), wide);
    CachingTypeInference cached =
        CachingTypeInference.builder((row, schema) -> type).inferenceIgnoresValues(true).build();
    if (plans) {
      CachingDeserializer.wrap(new StandInDeserializer(cached, DebeziumChangelogMode.ALL)).stats();
    }
    List<Schema> live =
        IntStream.range(0, 500)
            .mapToObj(i -> SchemaBuilder.struct().name("t" + i).build())
            .toList();
    live.forEach(schema -> cached.infer(new Struct(schema), schema));
    assertThat(cached.stats().size()).isBetween(least, most);
    assertThat(cached.stats().missCount()).isEqualTo(live.size());
  }

  private static List<TestTable> tables(String prefix, int count, int width) {
    Schema[] columns =
        Collections.nCopies(width, Schema.OPTIONAL_INT32_SCHEMA).toArray(Schema[]::new);
    return IntStream.range(0, count).mapToObj(i -> TestTable.of(prefix + i, columns)).toList();
  }

  private static void insertIntoEach(CachingDeserializer cached, List<TestTable> tables)
      throws Exception {
    for (TestTable table : tables) {
      cached.deserialize(table.insert(1));
    }
  }
}
