package io.schemacache.benchmarks;

import io.debezium.time.Date;
import io.debezium.time.Timestamp;
import io.debezium.time.ZonedTimestamp;
import io.schemacache.testkit.TestTable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/** The columns of the benchmark tables: as SQL, as Debezium describes them, and their values. */
enum ColumnType {
  BIGINT("BIGINT", "FLOOR(RAND(id) * 1e12)"),
  INT("INT", "FLOOR(RAND(id) * 1e6)"),
  TINYINT("TINYINT", "id % 100"),
  DOUBLE("DOUBLE", "RAND(id)"),
  DECIMAL("DECIMAL(12,2)", "RAND(id) * 1e6"),
  UNSIGNED("BIGINT UNSIGNED", "FLOOR(RAND(id) * 1e15)"),
  DATE("DATE", "'2024-01-01' + INTERVAL id DAY"),
  DATETIME("DATETIME(3)", "'2024-01-01 00:00:00.123' + INTERVAL id MINUTE"),
  TIMESTAMP("TIMESTAMP(3) NULL", "'2024-01-01 00:00:00.123' + INTERVAL id MINUTE"),
  CODE("VARCHAR(16)", "LEFT(MD5(id), 2 + id % 11)"),
  NAME("VARCHAR(64)", "LEFT(SHA1(id), 8 + id % 33)"),
  JSON("JSON", "JSON_ARRAY(REPEAT(MD5(id), 32))"),
  UUID("CHAR(36)", "UUID()"),
  NUMERIC("NUMERIC", "ROUND((RAND(id) * 1e6)::numeric, id::int % 5)"),
  PROSE("TEXT", "REPEAT('订单 ok 😀', 3 + id % 30)");

  private static final List<ColumnType> MIX =
      List.of(
          BIGINT, NAME, INT, DECIMAL, CODE, DATETIME, TINYINT, TIMESTAMP, NAME, DOUBLE, UNSIGNED,
          NAME, INT, DECIMAL, CODE, DATETIME, TINYINT, TIMESTAMP, CODE, DATE);
  private static final List<String> WORDS =
      List.of("order ", "shipped ", "订单", "已经发货，", "谢谢", "😀", "👍 ", "café ");

  final String sqlType;
  final String sqlValue;

  ColumnType(String sqlType, String sqlValue) {
    this.sqlType = sqlType;
    this.sqlValue = sqlValue;
  }

  /**
   * Returns the columns of an order-like table: 30% text, 10% TIMESTAMP, the rest numbers and
   * dates.
   */
  static List<ColumnType> mixed(int width) {
    return IntStream.range(0, width).mapToObj(i -> MIX.get(i % MIX.size())).toList();
  }

  /** Returns the same, with Chinese and emoji text in half of the text columns. */
  static List<ColumnType> withProse(int width) {
    return mixed(width).stream().map(type -> type == NAME ? PROSE : type).toList();
  }

  /** Returns the same, with every DATETIME a TIMESTAMP, and the text columns UUIDs and JSON. */
  static List<ColumnType> withDocuments(int width) {
    Map<ColumnType, ColumnType> instead = Map.of(DATETIME, TIMESTAMP, CODE, UUID, NAME, JSON);
    return mixed(width).stream().map(type -> instead.getOrDefault(type, type)).toList();
  }

  /** Returns the same, with a numeric that has no precision in place of the last decimal. */
  static List<ColumnType> withBareNumeric(int width) {
    List<ColumnType> columns = new ArrayList<>(mixed(width));
    columns.set(columns.lastIndexOf(DECIMAL), NUMERIC);
    return columns;
  }

  String postgresType() {
    return switch (this) {
      case TINYINT -> "SMALLINT";
      case UUID -> "UUID";
      case JSON -> "JSONB";
      case DOUBLE -> "DOUBLE PRECISION";
      case UNSIGNED -> "DECIMAL(20,0)";
      case DATETIME -> "TIMESTAMP(3)";
      case TIMESTAMP -> "TIMESTAMPTZ(3)";
      default -> sqlType;
    };
  }

  String flinkType() {
    return switch (this) {
      case UNSIGNED -> "DECIMAL(20,0)";
      case DATETIME -> "TIMESTAMP(3)";
      case TIMESTAMP -> "TIMESTAMP_LTZ(3)";
      case CODE, NAME -> "STRING";
      default -> sqlType;
    };
  }

  String postgresValue() {
    return switch (this) {
      case DATE -> "DATE '2024-01-01' + id % 1000";
      case DATETIME, TIMESTAMP -> "TIMESTAMP '2024-01-01 00:00:00.123' + id * INTERVAL '1 minute'";
      case UUID -> "MD5(id::text)::uuid";
      case JSON -> "jsonb_build_object('id', id, 'tag', LEFT(MD5(id::text), 20))";
      case CODE -> "LEFT(MD5(id::text), 2 + id % 11)";
      case NAME -> "LEFT(REPEAT(MD5(id::text), 2), 8 + id % 33)";
      default -> sqlValue.replace("RAND(id)", "RANDOM()");
    };
  }

  /** Returns a new instance, as Debezium makes one per column. */
  Schema schema() {
    SchemaBuilder builder =
        switch (this) {
          case BIGINT -> SchemaBuilder.int64();
          case INT -> SchemaBuilder.int32();
          case TINYINT -> SchemaBuilder.int16();
          case DOUBLE -> SchemaBuilder.float64();
          case DECIMAL, NUMERIC -> TestTable.decimal(12, 2);
          case UNSIGNED -> Decimal.builder(0);
          case DATE -> Date.builder();
          case DATETIME -> Timestamp.builder();
          case TIMESTAMP -> ZonedTimestamp.builder();
          case CODE, NAME, JSON, UUID, PROSE -> SchemaBuilder.string();
        };
    return builder.optional().build();
  }

  Object value(Random random) {
    long millis = random.nextLong(1_500_000_000_000L, 1_800_000_000_000L);
    return switch (this) {
      case BIGINT -> random.nextLong(1_000_000_000_000L);
      case INT -> random.nextInt(1_000_000);
      case TINYINT -> (short) random.nextInt(100);
      case DOUBLE -> random.nextDouble();
      case DECIMAL, NUMERIC -> BigDecimal.valueOf(random.nextInt(100_000_000), 2);
      case UNSIGNED -> BigDecimal.valueOf(random.nextLong(1_000_000_000_000_000L));
      case DATE -> (int) (millis / 86_400_000);
      case DATETIME -> millis;
      case TIMESTAMP ->
          ZonedTimestamp.FORMATTER.format(Instant.ofEpochMilli(millis).atOffset(ZoneOffset.UTC));
      case CODE -> letters(random, random.nextInt(2, 13));
      case UUID -> letters(random, 36);
      case NAME -> letters(random, random.nextInt(8, 41));
      case JSON -> "[\"" + letters(random, random.nextInt(500, 1500)) + "\"]";
      case PROSE ->
          random
              .ints(random.nextInt(5, 60), 0, WORDS.size())
              .mapToObj(WORDS::get)
              .collect(Collectors.joining());
    };
  }

  private static String letters(Random random, int length) {
    return new String(random.ints(length, 'a', 'z' + 1).toArray(), 0, length);
  }
}
