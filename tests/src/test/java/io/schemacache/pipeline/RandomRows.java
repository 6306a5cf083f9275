package io.schemacache.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Release;
import io.schemacache.testkit.Serializers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.data.GenericArrayData;
import org.apache.flink.cdc.common.data.LocalZonedTimestampData;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.DecimalType;
import org.apache.flink.cdc.runtime.typeutils.BinaryRecordDataGenerator;

/** Seeded tables and changes, with the values that a sink's stock serializer writes rightly. */
final class RandomRows {
  static final TableId TABLE = TableId.tableId("shop", "t\u00e9");
  private static final int[] CHARACTERS = {
    'a', 'Z', ' ', '"', '\\', '/', '\n', 0, 0x1F, 0x7F, 0x85, 0xE9, 0x4E2D, 0x2028, 0x1F600
  };

  final Schema schema;
  private final Random random;
  private final String sink;

  RandomRows(long seed, String sink) {
    this.random = new Random(7919 * seed);
    this.sink = sink;
    Schema.Builder table = Schema.newBuilder();
    int columns = 1 + random.nextInt(70);
    for (int i = 0; i < columns; i++) {
      table.physicalColumn(
          i == 3 ? "q\"\u4e2d" : "c" + i,
          i < 2
              ? scalar().notNull()
              : sink.equals("kafka") && Release.atLeast("3.6") && i % 9 == 0
                  ? DataTypes.ARRAY(element())
                  : scalar());
    }
    this.schema =
        table
            .primaryKey(List.of("c0", "c1").subList(0, Math.min(columns, random.nextInt(3))))
            .build();
  }

  /** Stock cannot read an array of TIMESTAMP_LTZ. */
  private DataType element() {
    DataType type = scalar();
    return type.is(DataTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE) ? element() : type;
  }

  private DataType scalar() {
    int precision = 1 + random.nextInt(38);
    List<DataType> types =
        new ArrayList<>(
            List.of(
                DataTypes.BOOLEAN(),
                DataTypes.TINYINT(),
                DataTypes.SMALLINT(),
                DataTypes.INT(),
                DataTypes.BIGINT(),
                DataTypes.FLOAT(),
                DataTypes.DOUBLE(),
                DataTypes.STRING(),
                DataTypes.CHAR(9),
                DataTypes.DECIMAL(precision, random.nextInt(precision + 1)),
                DataTypes.DECIMAL(10, 2),
                DataTypes.DATE(),
                DataTypes.TIMESTAMP(6),
                DataTypes.TIMESTAMP_LTZ(3)));
    if (sink.equals("kafka") || Release.atLeast("3.6")) {
      types.addAll(List.of(DataTypes.TIME(0), DataTypes.TIME(3), DataTypes.BYTES()));
    }
    return types.get(random.nextInt(types.size()));
  }

  DataChangeEvent change() {
    Object[] before = schema.getColumnDataTypes().stream().map(this::value).toArray();
    Object[] after =
        IntStream.range(0, before.length)
            .mapToObj(
                i -> random.nextBoolean() ? before[i] : value(schema.getColumns().get(i).getType()))
            .toArray();
    return switch (random.nextInt(3)) {
      case 0 -> DataChangeEvent.insertEvent(TABLE, row(schema, after));
      case 1 -> DataChangeEvent.deleteEvent(TABLE, row(schema, before));
      default -> DataChangeEvent.updateEvent(TABLE, row(schema, before), row(schema, after));
    };
  }

  /** Takes an int for a date or a time, whose classes vary with the release. */
  static RecordData row(Schema schema, Object... values) {
    return new BinaryRecordDataGenerator(
            schema.getColumnDataTypes().stream().map(RandomRows::stored).toArray(DataType[]::new))
        .generate(values);
  }

  private static DataType stored(DataType type) {
    return switch (type.getTypeRoot()) {
      case DATE, TIME_WITHOUT_TIME_ZONE -> DataTypes.INT();
      case ARRAY -> DataTypes.ARRAY(stored(type.getChildren().get(0)));
      default -> type;
    };
  }

  private Object value(DataType type) {
    if (type.isNullable() && random.nextInt(8) == 0) {
      return null;
    }
    long whole = random.nextLong() >> random.nextInt(64);
    boolean hasFraction = !sink.equals("starrocks") && random.nextBoolean();
    long millis =
        1000 * random.nextLong(-10_000_000_000L, 300_000_000_000L)
            + (hasFraction ? random.nextInt(1000) : 0);
    int nanos = hasFraction ? 1000 * random.nextInt(1000) : 0;
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> random.nextBoolean();
      case TINYINT -> (byte) whole;
      case SMALLINT -> (short) whole;
      case INTEGER -> (int) whole;
      case BIGINT -> random.nextInt(20) == 0 ? Long.MIN_VALUE : whole;
      case FLOAT -> random.nextBoolean() ? whole / 100f : Float.intBitsToFloat(random.nextInt());
      case DOUBLE ->
          random.nextBoolean() ? whole / 100.0 : Double.longBitsToDouble(random.nextLong());
      case DECIMAL -> decimal((DecimalType) type);
      case DATE -> random.nextInt(-800_000, 3_100_000);
      case TIME_WITHOUT_TIME_ZONE ->
          1000 * random.nextInt(86_400) + (sink.equals("kafka") ? 0 : random.nextInt(1000));
      case TIMESTAMP_WITHOUT_TIME_ZONE -> TimestampData.fromMillis(millis, nanos);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> LocalZonedTimestampData.fromEpochMillis(millis, nanos);
      case VARBINARY -> text().getBytes(UTF_8);
      case ARRAY ->
          new GenericArrayData(
              Stream.generate(() -> value(type.getChildren().get(0)))
                  .limit(random.nextInt(40))
                  .toArray());
      default ->
          random.nextInt(50) == 0
              ? BinaryStringData.fromBytes(new byte[] {'a', (byte) 0xC3})
              : BinaryStringData.fromString(text());
    };
  }

  private DecimalData decimal(DecimalType type) {
    BigInteger digits =
        new BigInteger(random.nextInt(130), random)
            .multiply(BigInteger.TEN.pow(random.nextInt(4)))
            .mod(BigInteger.TEN.pow(type.getPrecision()));
    return DecimalData.fromBigDecimal(
        new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.getScale()),
        type.getPrecision(),
        type.getScale());
  }

  private String text() {
    int rarity = 1 + random.nextInt(40);
    return IntStream.range(0, random.nextInt(25))
        .map(
            i ->
                random.nextInt(rarity) == 0
                    ? CHARACTERS[random.nextInt(CHARACTERS.length)]
                    : ' ' + random.nextInt(95))
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }

  /** Fails unless our sink gives stock's bytes for random tables, and plans every row. */
  static void assertStocksBytes(String sink, Map<String, String> options) throws Exception {
    ClassLoader loader = SinkJars.loaderOf(sink);
    Serializers stock = new Serializers(loader, sink, options);
    Serializers ours = new Serializers(loader, sink + "-cached", options);
    int tables = Integer.getInteger("cases.tables", 15);
    for (int seed = 0; seed < tables; seed++) {
      RandomRows rows = new RandomRows(seed, sink);
      List<Event> events = new ArrayList<>(List.of(new CreateTableEvent(TABLE, rows.schema)));
      Stream.generate(rows::change).limit(40).forEach(events::add);
      for (Event event : events) {
        assertThat(ours.write(event)).as("seed %d", seed).isEqualTo(stock.write(event));
      }
    }
    assertThat(ours.metric("fastPathCount"))
        .as(ours.metrics.get(ours.metrics.size() - 1).text("handedOverTables"))
        .isEqualTo(40L * tables);
  }
}
