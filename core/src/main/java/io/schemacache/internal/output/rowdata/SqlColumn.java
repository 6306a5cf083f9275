package io.schemacache.internal.output.rowdata;

import static java.util.Objects.requireNonNull;

import io.debezium.time.MicroTimestamp;
import io.debezium.time.ZonedTimestamp;
import io.schemacache.internal.output.UtcTimestampParser;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.row.Extent;
import io.schemacache.internal.row.RowBuffer;
import io.schemacache.internal.row.Slots;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.Objects;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** One column of a SQL table, and the ways to write it. For the task's thread. */
final class SqlColumn {
  /** A way to write a value. Each gives what stock's converter to the declared type does. */
  enum Kind {
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    TEXT,
    MILLIS,
    MICROS,
    ZONED,
    CONVERTED
  }

  final String name;
  private final int position;
  private final LogicalType type;
  private final DeserializationRuntimeConverter stock;

  private final int precision;
  private final int scale;

  private final Extent extent;

  /** The zone in which stock shows an instant, or null if it needs none. */
  private final @Nullable ZoneRules zone;

  private final UtcTimestampParser instants = new UtcTimestampParser();

  /** Takes stock's converter for values that are not null. */
  SqlColumn(String name, int position, LogicalType type, DeserializationRuntimeConverter stock)
      throws ReflectiveOperationException {
    this.name = name;
    this.position = position;
    this.type = type;
    this.stock = stock;

    this.zone = Fields.captured(stock, ZoneId.class).map(ZoneId::getRules).orElse(null);
    boolean decimal = type instanceof org.apache.flink.table.types.logical.DecimalType;
    this.precision = decimal || isTimestamp() ? LogicalTypeChecks.getPrecision(type) : 0;
    this.scale = decimal ? LogicalTypeChecks.getScale(type) : 0;
    this.extent = extentOfType();
  }

  Kind kindFor(Schema field) {
    String from = field.name() == null ? field.type().name() : field.name();
    switch (type.getTypeRoot()) {
      case BOOLEAN:
        return when(from.equals("BOOLEAN"), Kind.BOOLEAN);
      case TINYINT:
        return when(from.equals("INT16"), Kind.BYTE);
      case SMALLINT:
        return when(from.equals("INT16"), Kind.SHORT);
      case INTEGER:
        return when(from.equals("INT16") || from.equals("INT32"), Kind.INT);
      case BIGINT:
        return when(from.matches("INT(16|32|64)"), Kind.LONG);
      case FLOAT:
        return when(from.equals("FLOAT32"), Kind.FLOAT);
      case DOUBLE:
        return when(from.equals("FLOAT64"), Kind.DOUBLE);
      case DECIMAL:
        return when(from.equals(Decimal.LOGICAL_NAME), Kind.DECIMAL);
      case CHAR:
      case VARCHAR:
        return when(field.type() == Schema.Type.STRING, Kind.TEXT);
      case DATE:
        return when(from.equals(io.debezium.time.Date.SCHEMA_NAME), Kind.INT);
      case TIMESTAMP_WITHOUT_TIME_ZONE:
        if (from.equals(io.debezium.time.Timestamp.SCHEMA_NAME)) {
          return Kind.MILLIS;
        }
        return from.equals(MicroTimestamp.SCHEMA_NAME) ? Kind.MICROS : zoned(from);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
        return zoned(from);
      default:
        return Kind.CONVERTED;
    }
  }

  /**
   * Writes a value that is not null, and leaves it as it is. Returns false if a binary row cannot
   * hold what stock's row would.
   */
  boolean write(RowBuffer out, Kind kind, Object value, Field field) throws Exception {
    switch (kind) {
      case BOOLEAN:
        return set(out, Slots.ofBoolean((Boolean) value));
      case BYTE:
        short number = (Short) value;
        return number == (byte) number && set(out, Slots.ofByte((byte) number));
      case SHORT:
        return set(out, Slots.ofShort((Short) value));
      case INT:
        return set(out, Slots.ofInt(((Number) value).intValue()));
      case LONG:
        return set(out, ((Number) value).longValue());
      case FLOAT:
        return set(out, Slots.ofFloat((Float) value));
      case DOUBLE:
        return set(out, Slots.ofDouble((Double) value));
      case DECIMAL:
        return decimal(out, (BigDecimal) value);
      case TEXT:
        return set(out, out.appendString((String) value));
      default:
        return writeConverted(out, convert(kind, value, field));
    }
  }

  /** Flink would read a binary row's NULL as zero where the column is declared NOT NULL. */
  boolean writeNull(RowBuffer out) {
    out.setSlot(position, out.markNull(position));
    return type.isNullable();
  }

  /** Writes what another binary row, in one array of its own, has in this column. */
  boolean repeat(RowBuffer out, BinaryRowData other) {
    if (other.isNullAt(position)) {
      return writeNull(out);
    }
    return set(out, out.repeat(extent, other.getSegments()[0].getArray(), other.getLong(position)));
  }

  /** Returns what stock's row would hold for a value that is not null, and leaves that as it is. */
  @Nullable Object convert(Kind kind, Object value, Field field) throws Exception {
    if (kind == Kind.DECIMAL) {
      return DecimalData.fromBigDecimal((BigDecimal) value, precision, scale);
    }
    if (kind == Kind.MILLIS) {
      return TimestampData.fromEpochMillis((Long) value);
    }
    if (kind == Kind.MICROS) {
      long micros = (Long) value;
      return TimestampData.fromEpochMillis(
          Math.floorDiv(micros, 1000L), (int) Math.floorMod(micros, 1000L) * 1000);
    }
    if (kind == Kind.ZONED && instants.parse((String) value)) {
      return local(instants.epochSecond(), instants.nanoOfSecond());
    }
    return stock.convert(
        value instanceof ByteBuffer ? ((ByteBuffer) value).duplicate() : value, field.schema());
  }

  boolean differs(RowData one, RowData other) {
    RowData.FieldGetter value = RowData.createFieldGetter(type.copy(true), position);
    return !Objects.deepEquals(value.getFieldOrNull(one), value.getFieldOrNull(other));
  }

  private boolean writeConverted(RowBuffer out, @Nullable Object value) {
    if (value == null) {
      return writeNull(out);
    }
    if (value instanceof DecimalData) {
      return decimal(out, ((DecimalData) value).toBigDecimal());
    }
    if (value instanceof TimestampData) {
      long millis = ((TimestampData) value).getMillisecond();
      int nanos = ((TimestampData) value).getNanoOfMillisecond();
      // Stock's row keeps digits beyond the declared precision.
      return extent == Extent.NONE
          ? nanos == 0 && set(out, millis)
          : set(out, out.appendTimestamp(millis, nanos));
    }
    if (value instanceof byte[]) {
      return set(out, out.appendBytes((byte[]) value));
    }
    if (value instanceof org.apache.flink.table.data.StringData) {
      return set(out, out.appendBytes(((org.apache.flink.table.data.StringData) value).toBytes()));
    }
    // An array or a nested row stays an object.
    return Slots.isBoxed(value) && set(out, Slots.ofBoxed(value));
  }

  private boolean set(RowBuffer out, long slot) {
    out.setSlot(position, slot);
    return true;
  }

  private boolean decimal(RowBuffer out, BigDecimal value) {
    return set(out, out.appendDecimal(position, value, precision, scale))
        && (type.isNullable() || !out.isNull(position));
  }

  private Extent extentOfType() {
    if (BinaryRowData.isInFixedLengthPart(type)) {
      return Extent.NONE;
    }
    return type.is(LogicalTypeRoot.DECIMAL)
        ? Extent.WIDE_DECIMAL
        : isTimestamp() ? Extent.TIMESTAMP : Extent.BYTES;
  }

  private TimestampData local(long epochSecond, int nanos) {
    long seconds =
        epochSecond
            + requireNonNull(zone).getOffset(Instant.ofEpochSecond(epochSecond)).getTotalSeconds();
    return TimestampData.fromEpochMillis(1000 * seconds + nanos / 1_000_000, nanos % 1_000_000);
  }

  private Kind zoned(String from) {
    return when(from.equals(ZonedTimestamp.SCHEMA_NAME) && zone != null, Kind.ZONED);
  }

  private boolean isTimestamp() {
    return type.is(org.apache.flink.table.types.logical.LogicalTypeFamily.TIMESTAMP);
  }

  private static Kind when(boolean condition, Kind kind) {
    return condition ? kind : Kind.CONVERTED;
  }
}
