package io.schemacache.internal.output.event.row;

import io.debezium.time.Date;
import io.debezium.time.MicroTime;
import io.debezium.time.MicroTimestamp;
import io.debezium.time.NanoTime;
import io.debezium.time.NanoTimestamp;
import io.debezium.time.Time;
import io.debezium.time.Timestamp;
import io.debezium.time.ZonedTimestamp;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** For each capability, a row of values at the edges of its encoding, and a NULL. */
final class SelfCheckSamples {
  private SelfCheckSamples() {}

  static Struct of(Capability capability) {
    return capability instanceof RowKind ? of((RowKind) capability) : fractionsBefore1970();
  }

  private static Struct of(RowKind kind) {
    switch (kind) {
      case BOOLEAN:
        return row(SchemaBuilder.bool(), true, false);
      case BYTE:
        return row(SchemaBuilder.int8(), Byte.MIN_VALUE, Byte.MAX_VALUE);
      case SHORT:
        return row(SchemaBuilder.int16(), Short.MIN_VALUE, Short.MAX_VALUE);
      case INT:
        return row(SchemaBuilder.int32(), Integer.MIN_VALUE, Integer.MAX_VALUE);
      case LONG:
        return row(SchemaBuilder.int64(), Long.MIN_VALUE, Long.MAX_VALUE);
      case FLOAT:
        return row(SchemaBuilder.float32(), -1.5f, -0f, Float.NaN);
      case DOUBLE:
        return row(SchemaBuilder.float64(), -1.5, -0d, Double.NaN);
      case DATE:
        return row(Date.builder(), -354_285, 0, 2_932_896);
      case TIME_MILLIS:
        return row(Time.builder(), -1, 86_399_999, 90_000_000);
      case TIME_MICROS:
        return row(MicroTime.builder(), -1_001L, 86_399_999_999L, 3_020_399_000_000L);
      case TIME_NANOS:
        return row(NanoTime.builder(), -1_000_001L, 86_399_999_999_999L);
      case TIMESTAMP_MILLIS:
        return row(Timestamp.builder(), -1L, 0L, 1_709_210_096_789L);
      case TIMESTAMP_MICROS:
        return row(MicroTimestamp.builder(), -1_000L, 0L, 1_709_210_096_789_012L);
      case TIMESTAMP_NANOS:
        return row(NanoTimestamp.builder(), -1_000_000L, 0L, 1_709_210_096_789_012_345L);
      case ZONED_TIMESTAMP:
        return row(
            ZonedTimestamp.builder(),
            "2024-02-29T12:34:56Z",
            "2024-02-29T12:34:56.7Z",
            "1969-12-31T23:59:59.999999Z",
            "9999-12-31T23:59:59.123456789Z");
      case COMPACT_DECIMAL:
        return decimals(18, "0", "-1.5", "0.00005", "99999999999999.9999", "1E+14");
      case WIDE_DECIMAL:
        return decimals(19, "0", "-1.5", "0.0128", "0.00005", "-999999999999999.9999", "1E+15");
      case DECIMAL_AS_STRING:
        return decimals(65, "-1.5000", "1E-8", "123456789012345678901234567890123456789.0123");
      case STRING:
        return row(
            SchemaBuilder.string(),
            "",
            "7 bytes",
            "8 bytes.",
            "\u00e9\u4e16\ud83d\ude00",
            "a\ud83db\ude00");
      case BINARY:
      case CONVERTED:
        return row(
            SchemaBuilder.bytes(),
            new byte[0],
            new byte[] {-1, 2, 3, 4, 5, 6, -7},
            ByteBuffer.wrap(new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9, -10, 11}, 1, 9));
    }
    throw new AssertionError(kind);
  }

  private static Struct fractionsBefore1970() {
    Schema schema =
        SchemaBuilder.struct()
            .field("micros", MicroTimestamp.schema())
            .field("nanos", NanoTimestamp.schema())
            .build();
    return new Struct(schema).put("micros", -1L).put("nanos", -1L);
  }

  private static Struct decimals(int precision, String... values) {
    return row(
        Decimal.builder(4)
            .parameter(
                DebeziumSchemaDataTypeInference.PRECISION_PARAMETER_KEY,
                Integer.toString(precision)),
        Arrays.stream(values).map(BigDecimal::new).toArray());
  }

  /** The NULL comes first, so that any room it took would shift the other columns. */
  private static Struct row(SchemaBuilder type, Object... values) {
    Schema column = type.optional().build();
    SchemaBuilder schema = SchemaBuilder.struct().field("absent", column);
    for (int i = 0; i < values.length; i++) {
      schema.field("sample" + i, column);
    }
    Struct row = new Struct(schema.build());
    for (int i = 0; i < values.length; i++) {
      row.put("sample" + i, values[i]);
    }
    return row;
  }
}
