package io.schemacache.postgres.pgoutput;

import io.debezium.connector.postgresql.PgOid;
import io.debezium.data.SpecialValueDecimal;
import io.debezium.relational.Column;
import io.debezium.relational.ValueConverter;
import io.debezium.time.MicroTimestamp;
import io.debezium.time.ZonedTimestamp;
import io.schemacache.internal.log.StructKind;
import io.schemacache.internal.log.StructRules;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a column's direct way by its base type. The schema shows the converter's mode. For one
 * thread at a time.
 */
public final class PostgresStructRules implements StructRules {
  private final Map<Integer, StructKind> decimals = new HashMap<>();

  @Override
  public String converterClass() {
    return "io.debezium.connector.postgresql.PostgresValueConverter";
  }

  @Override
  public @Nullable StructKind kindOf(Column column, Schema schema, ValueConverter converter) {
    if (column.isOptional() != schema.isOptional()) {
      return null;
    }
    String type = schema.name() == null ? schema.type().name() : schema.name();
    switch (column.nativeType()) {
      case PgOid.BOOL:
        return when(type, "BOOLEAN", PostgresStructKind.BOOLEAN);
      case PgOid.INT2:
        return when(type, "INT16", PostgresStructKind.SHORT);
      case PgOid.INT4:
        return when(type, "INT32", PostgresStructKind.INT);
      case PgOid.INT8:
        return when(type, "INT64", PostgresStructKind.LONG);
      case PgOid.FLOAT4:
        return when(type, "FLOAT32", PostgresStructKind.FLOAT);
      case PgOid.FLOAT8:
        return when(type, "FLOAT64", PostgresStructKind.DOUBLE);
      case PgOid.NUMERIC:
        return when(
            type,
            Decimal.LOGICAL_NAME,
            decimals.computeIfAbsent(
                column.scale().orElse(Integer.MIN_VALUE), PostgresStructRules::decimal));
      case PgOid.TEXT:
      case PgOid.VARCHAR:
      case PgOid.BPCHAR:
      case PgOid.UUID:
      case PgOid.JSON:
      case PgOid.JSONB_OID:
        return schema.type() == Schema.Type.STRING ? PostgresStructKind.TEXT : null;
      case PgOid.DATE:
        return when(type, io.debezium.time.Date.SCHEMA_NAME, PostgresStructKind.DATE);
      case PgOid.TIMESTAMP:
        return type.equals(io.debezium.time.Timestamp.SCHEMA_NAME)
            ? PostgresStructKind.TIMESTAMP_MILLIS
            : when(type, MicroTimestamp.SCHEMA_NAME, PostgresStructKind.TIMESTAMP_MICROS);
      case PgOid.TIMESTAMPTZ:
        return when(type, ZonedTimestamp.SCHEMA_NAME, PostgresStructKind.ZONED_TIMESTAMP);
      default:
        return when(type, io.debezium.data.Enum.LOGICAL_NAME, PostgresStructKind.TEXT);
    }
  }

  /** The converter pads a value to the column's scale. */
  private static StructKind decimal(int scale) {
    return cell -> {
      BigDecimal value =
          cell instanceof SpecialValueDecimal
              ? ((SpecialValueDecimal) cell).getDecimalValue().orElse(null)
              : null;
      return value != null && value.scale() >= scale ? value : null;
    };
  }

  private static @Nullable StructKind when(String type, String expected, StructKind kind) {
    return type.equals(expected) ? kind : null;
  }
}
