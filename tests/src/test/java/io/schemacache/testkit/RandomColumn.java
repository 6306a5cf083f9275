package io.schemacache.testkit;

import io.debezium.data.Bits;
import io.debezium.data.VariableScaleDecimal;
import io.debezium.data.geometry.Geometry;
import io.debezium.data.geometry.Point;
import io.debezium.time.Date;
import io.debezium.time.MicroTime;
import io.debezium.time.MicroTimestamp;
import io.debezium.time.NanoTime;
import io.debezium.time.NanoTimestamp;
import io.debezium.time.Time;
import io.debezium.time.Timestamp;
import io.debezium.time.ZonedTimestamp;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** Every Connect and Debezium column type, with a source of ordinary and extreme values for it. */
public record RandomColumn(Supplier<SchemaBuilder> type, Function<Random, Object> values) {
  private static final long[] EDGES = {
    0,
    1,
    -1,
    127,
    128,
    -129,
    999,
    -1000,
    -1001,
    32_768,
    86_400_000,
    86_400_000_000L,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final List<String> ODD_TIMESTAMPS =
      List.of(
          "2016-12-31T23:59:60Z",
          "2024-01-01T00:00Z",
          "infinity",
          "2024-01-01T08:00:00.5+08:00",
          "2023-02-29T00:00:00Z",
          "0000-00-00 00:00:00");

  /** Returns a column whose rows stock converts without throwing, on every release. */
  public static RandomColumn ordinary(Random random) {
    return switch (random.nextInt(16)) {
      case 0 -> new RandomColumn(SchemaBuilder::bool, Random::nextBoolean);
      case 1 -> new RandomColumn(SchemaBuilder::int8, r -> (byte) number(r));
      case 2 -> new RandomColumn(SchemaBuilder::int16, r -> (short) number(r));
      case 3, 4 ->
          named(
              random,
              Schema.Type.INT32,
              r -> (int) number(r),
              null,
              Date.SCHEMA_NAME,
              Time.SCHEMA_NAME,
              "io.debezium.time.Year");
      case 5, 6 ->
          named(
              random,
              Schema.Type.INT64,
              RandomColumn::number,
              null,
              MicroTime.SCHEMA_NAME,
              NanoTime.SCHEMA_NAME,
              Timestamp.SCHEMA_NAME,
              "io.debezium.time.NanoDuration",
              "io.debezium.time.MicroDuration");
      case 7 ->
          named(
              random,
              Schema.Type.INT64,
              r -> Release.atLeast("3.4") ? number(r) : number(r) >>> 1,
              MicroTimestamp.SCHEMA_NAME,
              NanoTimestamp.SCHEMA_NAME);
      case 8 ->
          random.nextBoolean()
              ? new RandomColumn(SchemaBuilder::float32, r -> Float.intBitsToFloat((int) number(r)))
              : new RandomColumn(SchemaBuilder::float64, r -> Double.longBitsToDouble(number(r)));
      case 9, 10 ->
          named(
              random,
              Schema.Type.STRING,
              RandomColumn::text,
              null,
              "io.debezium.data.Json",
              "io.debezium.data.Enum",
              "io.debezium.data.EnumSet",
              "io.debezium.data.Uuid",
              "io.debezium.data.Xml",
              "io.debezium.time.ZonedTime",
              "io.debezium.time.Interval");
      case 11 -> named(random, Schema.Type.BYTES, RandomColumn::binary, null, Bits.LOGICAL_NAME);
      case 12 -> new RandomColumn(ZonedTimestamp::builder, RandomColumn::timestamp);
      case 13 ->
          random.nextInt(4) == 0
              ? new RandomColumn(
                  Point::builder,
                  r -> Point.createValue(Point.builder().build(), r.nextDouble(), r.nextDouble()))
              : new RandomColumn(() -> Decimal.builder(0), r -> decimal(r, 20, 0));
      default -> decimalColumn(1 + random.nextInt(random.nextBoolean() ? 20 : 65), random);
    };
  }

  /** Returns a column that some release refuses, or that needs the delegate. */
  public static RandomColumn odd(Random random) {
    Function<Random, Object> dates = r -> java.util.Date.from(Instant.ofEpochMilli(number(r)));
    Schema pair =
        SchemaBuilder.struct()
            .field("n", Schema.INT32_SCHEMA)
            .field("b", Schema.BYTES_SCHEMA)
            .build();
    return switch (random.nextInt(11)) {
      case 0 -> new RandomColumn(org.apache.kafka.connect.data.Date::builder, dates);
      case 1 -> new RandomColumn(org.apache.kafka.connect.data.Time::builder, dates);
      case 2 -> new RandomColumn(org.apache.kafka.connect.data.Timestamp::builder, dates);
      case 3 ->
          named(
              random,
              Schema.Type.INT64,
              RandomColumn::number,
              MicroTimestamp.SCHEMA_NAME,
              NanoTimestamp.SCHEMA_NAME);
      case 4 ->
          new RandomColumn(
              ZonedTimestamp::builder,
              r ->
                  r.nextBoolean()
                      ? timestamp(r)
                      : ODD_TIMESTAMPS.get(r.nextInt(ODD_TIMESTAMPS.size())));
      case 5 ->
          new RandomColumn(
              VariableScaleDecimal::builder,
              r ->
                  new Struct(VariableScaleDecimal.schema())
                      .put("scale", r.nextInt(5))
                      .put("value", decimal(r, 30, 0).unscaledValue().toByteArray()));
      case 6 ->
          new RandomColumn(
              () -> SchemaBuilder.array(Schema.OPTIONAL_STRING_SCHEMA),
              r -> Arrays.asList(text(r), r.nextBoolean() ? null : ""));
      case 7 ->
          new RandomColumn(
              () -> SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.INT64_SCHEMA),
              r -> Map.of(text(r), number(r)));
      case 8 ->
          new RandomColumn(
              () ->
                  SchemaBuilder.struct()
                      .field("n", Schema.INT32_SCHEMA)
                      .field("b", Schema.BYTES_SCHEMA),
              r -> new Struct(pair).put("n", r.nextInt()).put("b", binary(r)));
      case 9 ->
          new RandomColumn(
              Geometry::builder,
              r -> Geometry.createValue(Geometry.schema(), new byte[r.nextInt(30)], null));
      default -> {
        int scale = random.nextInt(45) - 3;
        yield new RandomColumn(
            () -> Decimal.builder(scale).parameter("connect.decimal.precision", "38"),
            r -> decimal(r, 38, scale));
      }
    };
  }

  private static RandomColumn named(
      Random random, Schema.Type type, Function<Random, Object> values, String... names) {
    String name = names[random.nextInt(names.length)];
    return new RandomColumn(
        () -> name == null ? SchemaBuilder.type(type) : SchemaBuilder.type(type).name(name),
        values);
  }

  private static RandomColumn decimalColumn(int precision, Random random) {
    int scale = random.nextInt(precision + 1);
    return new RandomColumn(
        () ->
            Decimal.builder(scale)
                .parameter("connect.decimal.precision", Integer.toString(precision)),
        r -> decimal(r, precision, scale));
  }

  private static long number(Random random) {
    return random.nextInt(4) == 0
        ? EDGES[random.nextInt(EDGES.length)]
        : random.nextLong() >> random.nextInt(64);
  }

  /** Mostly fits; sometimes has too many digits or another scale, or sits at a power of 2 or 10. */
  private static BigDecimal decimal(Random random, int precision, int scale) {
    BigInteger digits =
        switch (random.nextInt(6)) {
          case 0 ->
              BigInteger.TEN
                  .pow(random.nextInt(precision + 2))
                  .subtract(BigInteger.valueOf(random.nextInt(7)));
          case 1 ->
              BigInteger.TWO
                  .pow(random.nextInt(precision * 4))
                  .subtract(BigInteger.valueOf(random.nextInt(2)));
          default -> new BigInteger(random.nextInt(precision * 10 / 3 + 2), random);
        };
    return new BigDecimal(
        random.nextBoolean() ? digits : digits.negate(),
        random.nextInt(4) == 0 ? scale + random.nextInt(7) - 3 : scale);
  }

  private static String text(Random random) {
    int limit = new int[] {0x80, 0x80, 0x100, 0x800, 0x10000, 0x110000}[random.nextInt(6)];
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(random.nextInt(8) == 0 ? 300 : 18); i > 0; i--) {
      text.appendCodePoint(random.nextInt(random.nextBoolean() ? 0x80 : limit));
    }
    return text.toString();
  }

  private static Object binary(Random random) {
    byte[] bytes = new byte[4 + random.nextInt(24)];
    random.nextBytes(bytes);
    ByteBuffer window = ByteBuffer.wrap(bytes, 2, bytes.length - 4);
    return switch (random.nextInt(20)) {
      case 0 -> ByteBuffer.allocateDirect(bytes.length).put(bytes).position(1);
      case 1, 2 -> window.asReadOnlyBuffer();
      case 3, 4, 5, 6 -> window.slice();
      case 7, 8, 9, 10 -> window;
      default -> Arrays.copyOf(bytes, bytes.length - 4);
    };
  }

  private static String timestamp(Random random) {
    int unit = (int) Math.pow(10, random.nextInt(10));
    Instant instant =
        Instant.ofEpochSecond(
            random.nextLong(-62_167_219_200L, 253_402_300_800L),
            (long) random.nextInt(1_000_000_000) / unit * unit);
    return ZonedTimestamp.FORMATTER.format(instant.atOffset(ZoneOffset.UTC));
  }
}
