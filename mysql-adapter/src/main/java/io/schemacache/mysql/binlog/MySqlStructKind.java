package io.schemacache.mysql.binlog;

import io.debezium.relational.Column;
import io.debezium.time.MicroTime;
import io.debezium.time.MicroTimestamp;
import io.debezium.time.ZonedTimestamp;
import io.schemacache.internal.log.StructKind;
import io.schemacache.internal.log.TimestampText;
import io.schemacache.internal.runtime.LeaveToStock;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Locale;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The ways to make a struct's value of a cell. A direct way takes only the cells that it is sure
 * of, and leaves any other to the column's own converter.
 */
enum MySqlStructKind implements StructKind {
  SHORT,
  INT,
  LONG,
  UNSIGNED_SHORT,
  UNSIGNED_INT,
  UNSIGNED_LONG,
  UNSIGNED_DECIMAL,
  BOOLEAN,
  FLOAT,
  DOUBLE,
  DECIMAL,
  DATE,
  DATETIME_MILLIS,
  DATETIME_MICROS,
  TIMESTAMP,
  TIME_MICROS,
  BITS;

  /** The time adjuster moves the years below this. */
  private static final int FIRST_PLAIN_YEAR = 100;

  /** Returns the way for a column that has Debezium's own converter. The schema shows its mode. */
  static @Nullable MySqlStructKind of(Column column, Schema schema) {
    boolean unsigned = column.typeName().toUpperCase(Locale.ROOT).contains("UNSIGNED");
    String type = schema.name() == null ? schema.type().name() : schema.name();
    switch (column.jdbcType()) {
      case Types.TINYINT:
      case Types.SMALLINT:
      case Types.INTEGER:
      case Types.BIGINT:
        return ofInteger(type, unsigned);

      case Types.BIT:
        return BITS;
      case Types.BOOLEAN:
        return when(type, "BOOLEAN", BOOLEAN);
      case Types.FLOAT:
      case Types.REAL:
      case Types.DOUBLE:
        return type.equals("FLOAT32") ? FLOAT : when(type, "FLOAT64", DOUBLE);
      case Types.DECIMAL:
      case Types.NUMERIC:
        return when(type, Decimal.LOGICAL_NAME, DECIMAL);
      case Types.DATE:
        return when(type, io.debezium.time.Date.SCHEMA_NAME, DATE);
      case Types.TIME:
        return when(type, MicroTime.SCHEMA_NAME, TIME_MICROS);
      case Types.TIMESTAMP:
        return type.equals(io.debezium.time.Timestamp.SCHEMA_NAME)
            ? DATETIME_MILLIS
            : when(type, MicroTimestamp.SCHEMA_NAME, DATETIME_MICROS);
      case Types.TIMESTAMP_WITH_TIMEZONE:
        return when(type, ZonedTimestamp.SCHEMA_NAME, TIMESTAMP);
      default:
        return null;
    }
  }

  @Override
  public @Nullable Object convert(Object cell) throws LeaveToStock {
    switch (this) {
      case SHORT:
        return cell instanceof Integer ? (Object) ((Integer) cell).shortValue() : null;
      case INT:
        return cell instanceof Integer ? cell : null;
      case LONG:
        return cell instanceof Long ? cell : null;
      case UNSIGNED_SHORT:
        return isNatural(cell) && (Integer) cell <= Short.MAX_VALUE
            ? (Object) ((Integer) cell).shortValue()
            : null;
      case UNSIGNED_INT:
        return isNatural(cell) ? cell : null;
      case UNSIGNED_LONG:
        return isNatural(cell)
            ? (Object) ((Integer) cell).longValue()
            : cell instanceof Long && (Long) cell >= 0 ? cell : null;
      case UNSIGNED_DECIMAL:
        return cell instanceof Long && (Long) cell >= 0 ? BigDecimal.valueOf((Long) cell) : null;
      case BOOLEAN:
        return isNatural(cell) && (Integer) cell <= 1 ? (Object) ((Integer) cell != 0) : null;
      case FLOAT:
        return cell instanceof Float ? cell : null;
      case DOUBLE:
        return cell instanceof Double ? cell : null;
      case DECIMAL:
        return cell instanceof BigDecimal ? cell : null;

      case DATE:
        return cell instanceof LocalDate && ((LocalDate) cell).getYear() >= FIRST_PLAIN_YEAR
            ? (Object) (int) ((LocalDate) cell).toEpochDay()
            : null;
      case DATETIME_MILLIS:
        return sinceEpoch(cell, 1_000, 1_000_000);
      case DATETIME_MICROS:
        return sinceEpoch(cell, 1_000_000, 1_000);
      case TIMESTAMP:
        // The first second stands for the zero TIMESTAMP.
        return cell instanceof ZonedDateTime && ((ZonedDateTime) cell).toEpochSecond() != 0
            ? TimestampText.of(
                ((ZonedDateTime) cell).toLocalDateTime(), ((ZonedDateTime) cell).getZone())
            : null;
      case BITS:
        if (cell instanceof byte[]) {
          throw new LeaveToStock(); // The converter would reverse it in place, so it may run only
          // once.
        }
        return null;
      case TIME_MICROS:
        return cell instanceof Duration ? (Object) (((Duration) cell).toNanos() / 1_000) : null;
      default:
        return null;
    }
  }

  private static @Nullable MySqlStructKind ofInteger(String type, boolean unsigned) {
    switch (type) {
      case "INT16":
        return unsigned ? UNSIGNED_SHORT : SHORT;
      case "INT32":
        return unsigned ? UNSIGNED_INT : INT;
      case "INT64":
        return unsigned ? UNSIGNED_LONG : LONG;
      default:
        return when(type, Decimal.LOGICAL_NAME, UNSIGNED_DECIMAL);
    }
  }

  private static @Nullable MySqlStructKind when(
      String type, String expected, MySqlStructKind kind) {
    return type.equals(expected) ? kind : null;
  }

  private static boolean isNatural(Object cell) {
    return cell instanceof Integer && (Integer) cell >= 0;
  }

  @SuppressWarnings("JavaLocalDateTimeGetNano")
  private static @Nullable Long sinceEpoch(Object cell, int unitsPerSecond, int nanosPerUnit) {
    if (!(cell instanceof LocalDateTime) || ((LocalDateTime) cell).getYear() < FIRST_PLAIN_YEAR) {
      return null;
    }
    LocalDateTime time = (LocalDateTime) cell;
    return time.toEpochSecond(ZoneOffset.UTC) * unitsPerSecond + time.getNano() / nanosPerUnit;
  }
}
