package io.schemacache.internal.output.event.row;

import io.debezium.time.MicroTime;
import io.debezium.time.MicroTimestamp;
import io.debezium.time.NanoTime;
import io.debezium.time.NanoTimestamp;
import io.debezium.time.Timestamp;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DecimalType;
import org.apache.flink.cdc.common.types.TimeType;
import org.apache.flink.cdc.common.types.TimestampType;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;

/** The ways to write a column. The self-check vouches for each one separately. */
public enum RowKind implements Capability {
  BOOLEAN,
  BYTE,
  SHORT,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  DATE,
  TIME_MILLIS,
  TIME_MICROS,
  TIME_NANOS,
  TIMESTAMP_MILLIS,
  TIMESTAMP_MICROS,
  TIMESTAMP_NANOS,
  ZONED_TIMESTAMP,
  /** A decimal of at most 18 digits, which lives in its slot. */
  COMPACT_DECIMAL,
  WIDE_DECIMAL,
  /** A decimal that is too wide for Flink CDC's DECIMAL. */
  DECIMAL_AS_STRING,
  STRING,
  BINARY,
  /** Whatever the delegate's converter returns for the column. */
  CONVERTED;

  /** Returns how to write what stock's own converter makes of this column. */
  static RowKind of(Schema schema, DataType type) {
    switch (type.getTypeRoot()) {
      case BOOLEAN:
        return when(schema, Schema.Type.BOOLEAN, BOOLEAN);
      case TINYINT:
        return when(schema, Schema.Type.INT8, BYTE);
      case SMALLINT:
        return when(schema, Schema.Type.INT16, SHORT);
      case INTEGER:
        return when(schema, Schema.Type.INT32, INT);
      case BIGINT:
        return when(schema, Schema.Type.INT64, LONG);
      case FLOAT:
        return when(schema, Schema.Type.FLOAT32, FLOAT);
      case DOUBLE:
        return when(schema, Schema.Type.FLOAT64, DOUBLE);
      case DATE:
        return when(schema, Schema.Type.INT32, DATE);
      case TIME_WITHOUT_TIME_ZONE:
        return ofTime(schema, ((TimeType) type).getPrecision());
      case TIMESTAMP_WITHOUT_TIME_ZONE:
        return ofTimestamp(schema, ((TimestampType) type).getPrecision());
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
        return ValueDependence.isZonedTimestamp(schema) ? ZONED_TIMESTAMP : CONVERTED;
      case DECIMAL:
        if (!isDecimal(schema)) {
          return CONVERTED;
        }
        return DecimalData.isCompact(((DecimalType) type).getPrecision())
            ? COMPACT_DECIMAL
            : WIDE_DECIMAL;
      case CHAR:
      case VARCHAR:
        if (ValueDependence.isZonedTimestamp(schema)) {
          return CONVERTED;
        }
        return isDecimal(schema) ? DECIMAL_AS_STRING : when(schema, Schema.Type.STRING, STRING);
      case BINARY:
      case VARBINARY:
        return when(schema, Schema.Type.BYTES, BINARY);
      default:
        return CONVERTED;
    }
  }

  // A layout may depend on the precision, and the self-check has seen stock's precisions only.

  private static RowKind ofTime(Schema schema, int precision) {
    if (precision == 6 && MicroTime.SCHEMA_NAME.equals(schema.name())) {
      return when(schema, Schema.Type.INT64, TIME_MICROS);
    }
    if (precision == 9 && NanoTime.SCHEMA_NAME.equals(schema.name())) {
      return when(schema, Schema.Type.INT64, TIME_NANOS);
    }
    return precision == 3 ? when(schema, Schema.Type.INT32, TIME_MILLIS) : CONVERTED;
  }

  private static RowKind ofTimestamp(Schema schema, int precision) {
    if (precision == 3 && Timestamp.SCHEMA_NAME.equals(schema.name())) {
      return when(schema, Schema.Type.INT64, TIMESTAMP_MILLIS);
    }
    if (precision == 6 && MicroTimestamp.SCHEMA_NAME.equals(schema.name())) {
      return when(schema, Schema.Type.INT64, TIMESTAMP_MICROS);
    }
    if (precision == 9 && NanoTimestamp.SCHEMA_NAME.equals(schema.name())) {
      return when(schema, Schema.Type.INT64, TIMESTAMP_NANOS);
    }
    return CONVERTED;
  }

  private static boolean isDecimal(Schema schema) {
    return schema.type() == Schema.Type.BYTES && Decimal.LOGICAL_NAME.equals(schema.name());
  }

  /** Connect's own logical types hold a Date or a BigDecimal, not their schema type's class. */
  private static RowKind when(Schema schema, Schema.Type expected, RowKind kind) {
    String name = schema.name();
    boolean logical =
        Decimal.LOGICAL_NAME.equals(name)
            || org.apache.kafka.connect.data.Date.LOGICAL_NAME.equals(name)
            || org.apache.kafka.connect.data.Time.LOGICAL_NAME.equals(name)
            || org.apache.kafka.connect.data.Timestamp.LOGICAL_NAME.equals(name);
    return schema.type() == expected && !logical ? kind : CONVERTED;
  }
}
