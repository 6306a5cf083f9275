package io.schemacache.benchmarks;

import static io.schemacache.benchmarks.ColumnType.mixed;

import io.schemacache.testkit.Capture;
import io.schemacache.testkit.GeometryAsText;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.TestTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The streams that JMH replays. Unless its title says otherwise: UPDATEs on one table of 50
 * columns.
 */
public enum Scenario {
  UPDATE_50("50 columns, UPDATE"),
  REWRITE_50("50 columns, all changed"),
  INSERT_50("50 columns, INSERT"),
  DELETE_50("50 columns, DELETE"),
  UPDATE_10("10 columns"),
  UPDATE_200("200 columns"),
  TABLES_1000("1,000 tables in turn"),
  TABLES_1000_SKEWED("1,000 tables, skewed"),
  TABLES_10000("10,000 tables in turn"),
  TABLES_10000_SKEWED("10,000 tables, skewed"),
  SNAPSHOT("Snapshot chunks"),
  CUSTOM_STRINGS("Custom convertToString"),
  TEXT("Chinese and emoji text"),
  JSON("1 KB JSON columns"),
  CAPTURE("All-types capture"),
  NEW_SCHEMA("New equal schema per INSERT"),
  ALWAYS_MISS("Every INSERT a miss"),
  HANDED_OVER("Every INSERT handed over");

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
      case TEXT ->
          oneTable(
              mixed(50).stream()
                  .map(type -> type == ColumnType.NAME ? ColumnType.PROSE : type)
                  .toList(),
              "u",
              RECORDS,
              random);
      case CAPTURE -> Replay.dataChanges(Capture.records());
      case NEW_SCHEMA ->
          Stream.generate(() -> new SyntheticTable("t", mixed(50)).change("c", random))
              .limit(RECORDS)
              .toList();
      case ALWAYS_MISS -> moreShapesThanSlots(random);
      case HANDED_OVER -> withNestedStruct(random);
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

  /** The shapes differ in their last column only, which is the worst case for finding a twin. */
  private static List<SourceRecord> moreShapesThanSlots(Random random) {
    List<SyntheticTable> shapes =
        Arrays.stream(ColumnType.values())
            .limit(8)
            .map(
                last ->
                    new SyntheticTable(
                        "t", Stream.concat(mixed(49).stream(), Stream.of(last)).toList()))
            .toList();
    return IntStream.range(0, RECORDS)
        .mapToObj(i -> shapes.get(i % shapes.size()).change("c", random))
        .toList();
  }

  private static List<SourceRecord> withNestedStruct(Random random) {
    SyntheticTable inner = new SyntheticTable("inner", mixed(1));
    List<ColumnType> scalars = mixed(49);
    TestTable table =
        TestTable.of(
            "t",
            Stream.concat(scalars.stream().map(ColumnType::schema), Stream.of(inner.schema()))
                .toArray(Schema[]::new));
    return Stream.generate(
            () ->
                table.insert(
                    Stream.concat(
                            scalars.stream().map(type -> type.value(random)),
                            Stream.of(inner.row(random)))
                        .toArray()))
        .limit(RECORDS)
        .toList();
  }
}
