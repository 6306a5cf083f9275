package io.schemacache.internal.declared;

import io.debezium.time.MicroTime;
import io.debezium.time.MicroTimestamp;
import io.debezium.time.NanoTime;
import io.debezium.time.NanoTimestamp;
import io.debezium.time.ZonedTimestamp;
import io.schemacache.internal.output.event.row.RowKind;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.apache.flink.cdc.common.data.LocalZonedTimestampData;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The ways to a declared date or time. A DATE and a TIME are written as the INT that their layout
 * is, since their classes differ between releases.
 */
final class TimeConversions {
  private static final long DAY = TimeUnit.DAYS.toMillis(1);

  /** The instants that Debezium gives for an infinite timestamp without a zone, in milliseconds. */
  private static final long INFINITY = 9223372036825200L;

  private static final long MINUS_INFINITY = -9223372036832400L;

  private static final Map<String, ValueConversion> KNOWN = known();

  private TimeConversions() {}

  static @Nullable ValueConversion between(Schema from, DataType to) {
    return KNOWN.get(to.getTypeRoot() + ValueConversions.nameOf(from));
  }

  @SuppressWarnings("JavaUtilDate") // Connect's own types hold one.
  private static Map<String, ValueConversion> known() {
    String date = DataTypeRoot.DATE.name();
    String time = DataTypeRoot.TIME_WITHOUT_TIME_ZONE.name();
    String timestamp = DataTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE.name();
    ToLongFunction<Object> number = value -> ((Number) value).longValue();
    ToLongFunction<Object> millis = value -> ((Date) value).getTime();
    Map<String, ValueConversion> known = new HashMap<>();
    known.put(
        date + io.debezium.time.Date.SCHEMA_NAME,
        ValueConversion.asStock(RowKind.INT, DataTypes.INT(), value -> value));
    known.put(
        date + org.apache.kafka.connect.data.Date.LOGICAL_NAME,
        ValueConversion.asStock(
            RowKind.CONVERTED,
            DataTypes.INT(),
            value -> (int) Math.floorDiv(millis.applyAsLong(value), DAY)));
    known.put(time + io.debezium.time.Time.SCHEMA_NAME, time(RowKind.TIME_MILLIS, number, 1));
    known.put(time + MicroTime.SCHEMA_NAME, time(RowKind.TIME_MICROS, number, 1_000));
    known.put(time + NanoTime.SCHEMA_NAME, time(RowKind.TIME_NANOS, number, 1_000_000));
    known.put(
        time + org.apache.kafka.connect.data.Time.LOGICAL_NAME, time(RowKind.CONVERTED, millis, 1));
    known.put(
        timestamp + io.debezium.time.Timestamp.SCHEMA_NAME,
        timestamp(RowKind.TIMESTAMP_MILLIS, number, 1));
    known.put(
        timestamp + MicroTimestamp.SCHEMA_NAME, timestamp(RowKind.TIMESTAMP_MICROS, number, 1_000));
    known.put(
        timestamp + NanoTimestamp.SCHEMA_NAME,
        timestamp(RowKind.TIMESTAMP_NANOS, number, 1_000_000));
    known.put(
        timestamp + org.apache.kafka.connect.data.Timestamp.LOGICAL_NAME,
        timestamp(RowKind.CONVERTED, millis, 1));
    known.put(
        DataTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE + ZonedTimestamp.SCHEMA_NAME,
        ValueConversion.asStock(
            RowKind.ZONED_TIMESTAMP, DataTypes.TIMESTAMP_LTZ(9), value -> instant((String) value)));
    return known;
  }

  /** The day's end, 24:00, is a time. What lies beyond it or below zero is a span. */
  private static ValueConversion time(
      RowKind kind, ToLongFunction<Object> units, long unitsPerMillisecond) {
    return ValueConversion.asStock(
            kind, DataTypes.INT(), value -> (int) (units.applyAsLong(value) / unitsPerMillisecond))
        .onlyIf(
            value ->
                units.applyAsLong(value) >= 0
                    && units.applyAsLong(value) <= DAY * unitsPerMillisecond);
  }

  private static ValueConversion timestamp(
      RowKind kind, ToLongFunction<Object> units, long unitsPerMillisecond) {
    return ValueConversion.asStock(
        kind,
        DataTypes.TIMESTAMP(9),
        value ->
            TimestampData.fromMillis(
                Math.floorDiv(units.applyAsLong(value), unitsPerMillisecond),
                (int)
                    (Math.floorMod(units.applyAsLong(value), unitsPerMillisecond)
                        * (1_000_000 / unitsPerMillisecond))));
  }

  private static Object instant(String text) {
    return text.endsWith("infinity")
        ? LocalZonedTimestampData.fromEpochMillis(text.startsWith("-") ? MINUS_INFINITY : INFINITY)
        : LocalZonedTimestampData.fromInstant(ZonedTimestamp.FORMATTER.parse(text, Instant::from));
  }
}
