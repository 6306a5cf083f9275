package io.schemacache.internal.output.rowdata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.debezium.time.MicroTimestamp;
import io.debezium.time.ZonedTimestamp;
import io.schemacache.internal.output.UtcTimestampParser;
import io.schemacache.internal.reflect.Fields;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.writer.BinaryRowWriter;
import org.apache.flink.table.types.logical.LogicalType;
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
  boolean write(BinaryRowWriter out, Kind kind, Object value, Field field) throws Exception {
    switch (kind) {
      case BOOLEAN:
        out.writeBoolean(position, (Boolean) value);
        return true;
      case BYTE:
        short number = (Short) value;
        out.writeByte(position, (byte) number);
        return number == (byte) number;
      case SHORT:
        out.writeShort(position, (Short) value);
        return true;
      case INT:
        out.writeInt(position, ((Number) value).intValue());
        return true;
      case LONG:
        out.writeLong(position, ((Number) value).longValue());
        return true;
      case FLOAT:
        out.writeFloat(position, (Float) value);
        return true;
      case DOUBLE:
        out.writeDouble(position, (Double) value);
        return true;
      case TEXT:
        out.writeBinary(position, ((String) value).getBytes(UTF_8));
        return true;
      default:
        return writeConverted(out, convert(kind, value, field));
    }
  }

  /** Flink would read a binary row's NULL as zero where the column is declared NOT NULL. */
  boolean writeNull(BinaryRowWriter out) {
    out.setNullAt(position);
    return type.isNullable();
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

  private boolean writeConverted(BinaryRowWriter out, @Nullable Object value) {
    if (value == null) {
      return writeNull(out);
    }
    if (value instanceof DecimalData) {
      out.writeDecimal(position, (DecimalData) value, precision);
    } else if (value instanceof TimestampData) {
      // Stock's row keeps digits beyond the declared precision.
      if (((TimestampData) value).getNanoOfMillisecond() != 0
          && TimestampData.isCompact(precision)) {
        return false;
      }
      out.writeTimestamp(position, (TimestampData) value, precision);
    } else if (value instanceof byte[]) {
      out.writeBinary(position, (byte[]) value);
    } else if (value instanceof org.apache.flink.table.data.StringData) {
      out.writeString(position, (org.apache.flink.table.data.StringData) value);
    } else {
      return writePlain(out, value);
    }
    return true;
  }

  /** An array or a nested row stays an object. */
  private boolean writePlain(BinaryRowWriter out, Object value) {
    if (value instanceof Integer) {
      out.writeInt(position, (Integer) value);
    } else if (value instanceof Long) {
      out.writeLong(position, (Long) value);
    } else if (value instanceof Boolean) {
      out.writeBoolean(position, (Boolean) value);
    } else if (value instanceof Byte) {
      out.writeByte(position, (Byte) value);
    } else if (value instanceof Short) {
      out.writeShort(position, (Short) value);
    } else if (value instanceof Double) {
      out.writeDouble(position, (Double) value);
    } else if (value instanceof Float) {
      out.writeFloat(position, (Float) value);
    } else {
      return false;
    }
    return true;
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
