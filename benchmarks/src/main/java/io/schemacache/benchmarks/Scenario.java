package io.schemacache.benchmarks;

import static io.schemacache.benchmarks.ColumnType.mixed;

import io.schemacache.testkit.Capture;
import io.schemacache.testkit.GeometryAsText;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.TestTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The streams that JMH replays. Unless its title says otherwise: UPDATEs on one table of 50
 * columns.
 */
public enum Scenario {
  UPDATE_50("50 columns, UPDATE"),
  SHARED_50("50 columns, from the binlog plans"),
  REWRITE_50("50 columns, all changed"),
  INSERT_50("50 columns, INSERT"),
  DELETE_50("50 columns, DELETE"),
  UPDATE_10("10 columns"),
  UPDATE_200("200 columns"),
  TABLES_1000("1,000 tables in turn"),
  TABLES_1000_SKEWED("1,000 tables, skewed"),
  TABLES_10000("10,000 tables in turn"),
  TABLES_10000_SKEWED("10,000 tables, skewed"),
  NARROW_50000("50,000 tables of 2 columns in turn"),
  SNAPSHOT("Snapshot chunks"),
  CUSTOM_STRINGS("Custom convertToString"),
  TEXT("Chinese and emoji text"),
  JSON("1 KB JSON columns"),
  CAPTURE("All-types capture"),
  NEW_SCHEMA("New equal schema per INSERT"),
  ALWAYS_MISS("Every INSERT a miss"),
  COLLECTIONS("With two arrays, one of enums"),
  HANDED_OVER("Every INSERT handed over"),
  BARE_NUMERIC("With a Postgres bare numeric");

  /** Enough distinct records that the branch predictor cannot learn them. */
  private static final int RECORDS = 2_048;

  private static final int CHUNK_ROWS = 8_096;

  final String title;

  Scenario(String title) {
    this.title = title;
  }

  /** Trims text, as a connector might for CHAR columns. */
  private static final class TrimmingDeserializer extends StandInDeserializer {
    private static final long serialVersionUID = 1L;

    TrimmingDeserializer(SchemaDataTypeInference inference) {
      super(inference, DebeziumChangelogMode.ALL);
    }

    @Override
    protected Object convertToString(Object value, Schema schema) {
      return BinaryStringData.fromString(value.toString().trim());
    }
  }

  SchemaDataTypeInference inference() {
    return this == CAPTURE ? new GeometryAsText() : new DebeziumSchemaDataTypeInference();
  }

  DebeziumEventDeserializationSchema deserializer(SchemaDataTypeInference inference) {
    return this == CUSTOM_STRINGS
        ? new TrimmingDeserializer(inference)
        : new StandInDeserializer(inference, DebeziumChangelogMode.ALL);
  }

  List<SourceRecord> records() {
    Random random = new Random(1);
    return switch (this) {
      case UPDATE_50, CUSTOM_STRINGS -> oneTable(mixed(50), "u", RECORDS, random);
      case SHARED_50 ->
          oneTable(mixed(50), "u", RECORDS, random).stream().map(Scenario::shareUnchanged).toList();
      case NARROW_50000 ->
          IntStream.range(0, 50_000)
              .mapToObj(i -> new SyntheticTable("t" + i, mixed(2)).change("c", random))
              .toList();
      case COLLECTIONS ->
          withLast(
              random,
              List.of(
                  SchemaBuilder.array(Schema.OPTIONAL_INT32_SCHEMA).build(),
                  SchemaBuilder.array(io.debezium.data.Enum.builder("a,b")).build()),
              () -> List.of(List.of(1, 2, 3), List.of("a", "b")));
      case BARE_NUMERIC -> {
        Schema numeric = io.debezium.data.VariableScaleDecimal.schema();
        yield withLast(
            random,
            List.of(numeric),
            () -> List.of(new Struct(numeric).put("scale", 1).put("value", new byte[] {15})));
      }
      case REWRITE_50 -> {
        SyntheticTable table = new SyntheticTable("t", mixed(50));
        yield Stream.generate(() -> table.update(1, random)).limit(RECORDS).toList();
      }
      case JSON ->
          oneTable(
              Stream.concat(mixed(48).stream(), Stream.of(ColumnType.JSON, ColumnType.JSON))
                  .toList(),
              "u",
              RECORDS,
              random);
      case INSERT_50 -> oneTable(mixed(50), "c", RECORDS, random);
      case DELETE_50 -> oneTable(mixed(50), "d", RECORDS, random);
      case UPDATE_10 -> oneTable(mixed(10), "u", RECORDS, random);
      case UPDATE_200 -> oneTable(mixed(200), "u", RECORDS, random);
      case TABLES_1000 -> manyTables(1_000, false, random);
      case TABLES_1000_SKEWED -> manyTables(1_000, true, random);
      case TABLES_10000 -> manyTables(10_000, false, random);
      case TABLES_10000_SKEWED -> manyTables(10_000, true, random);
      case SNAPSHOT ->
          Stream.generate(() -> oneTable(mixed(50), "r", CHUNK_ROWS, random))
              .limit(2)
              .flatMap(List::stream)
              .toList();
      case TEXT -> oneTable(ColumnType.withProse(50), "u", RECORDS, random);
      case CAPTURE -> Replay.dataChanges(Capture.records());
      case NEW_SCHEMA -> {
        // The DDL makes the cache forget the instances before they come round again.
        Stream<SourceRecord> inserts =
            Stream.generate(() -> new SyntheticTable("t", mixed(50)).change("c", random));
        yield Stream.concat(inserts.limit(RECORDS), Stream.of(TestTable.of("t").alter())).toList();
      }
      case ALWAYS_MISS ->
          IntStream.range(0, RECORDS)
              .mapToObj(i -> new SyntheticTable("t" + i, mixed(50)).change("c", random))
              .toList();
      case HANDED_OVER -> {
        SyntheticTable inner = new SyntheticTable("inner", mixed(1));
        yield withLast(random, List.of(inner.schema()), () -> List.of(inner.row(random)));
      }
    };
  }

  private static List<SourceRecord> oneTable(
      List<ColumnType> columns, String op, int count, Random random) {
    SyntheticTable table = new SyntheticTable("t", columns);
    return Stream.generate(() -> table.change(op, random)).limit(count).toList();
  }

  /** Each table has its own column order. Skewed, a table's share is inverse to its rank. */
  private static List<SourceRecord> manyTables(int count, boolean skewed, Random random) {
    List<SyntheticTable> tables = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      List<ColumnType> columns = new ArrayList<>(mixed(50));
      Collections.shuffle(columns, random);
      tables.add(new SyntheticTable("t" + i, columns));
    }
    return IntStream.range(0, Math.max(count, 2_000))
        .map(i -> skewed ? (int) Math.pow(count + 1, random.nextDouble()) - 1 : i % count)
        .mapToObj(i -> tables.get(i).change("u", random))
        .toList();
  }

  /** Gives both images one object for each unchanged value. */
  private static SourceRecord shareUnchanged(SourceRecord update) {
    Struct before = ((Struct) update.value()).getStruct("before");
    Struct after = ((Struct) update.value()).getStruct("after");
    for (Field field : before.schema().fields()) {
      if (Objects.equals(before.get(field), after.get(field))) {
        before.put(field, after.get(field));
      }
    }
    return update;
  }

  /** Returns INSERTs to a table of 50 columns, of which the last are the given ones. */
  private static List<SourceRecord> withLast(
      Random random, List<Schema> last, Supplier<List<?>> values) {
    List<ColumnType> scalars = mixed(50 - last.size());
    TestTable table =
        TestTable.of(
            "t",
            Stream.concat(scalars.stream().map(ColumnType::schema), last.stream())
                .toArray(Schema[]::new));
    return Stream.generate(
            () ->
                table.insert(
                    Stream.concat(
                            scalars.stream().map(type -> type.value(random)), values.get().stream())
                        .toArray()))
        .limit(RECORDS)
        .toList();
  }
}
