package io.schemacache.testkit;

import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.TypeRegistry;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.ZonedTimestampType;

/**
 * Stands in for the pipeline connector's mapping of Postgres's types, and fails as that does on one
 * that it does not know.
 */
public final class StandInTypes {
  private StandInTypes() {}

  public static DataType fromDbzColumn(
      io.debezium.relational.Column column, PostgresConnectorConfig config, TypeRegistry registry) {
    PostgresType type = registry.get(column.nativeType());
    if (type.getName().matches("ts(vector|query)|timetz|box|pair") && !type.isEnumType()) {
      throw new UnsupportedOperationException("Unknown type " + type.getName());
    }
    return typeOf(type.getName(), column).copy(column.isOptional());
  }

  private static DataType typeOf(String name, io.debezium.relational.Column column) {
    return switch (name) {
      case "bool" -> DataTypes.BOOLEAN();
      case "int2" -> DataTypes.SMALLINT();
      case "int4", "serial" -> DataTypes.INT();
      case "int8", "bigserial" -> DataTypes.BIGINT();
      case "float4" -> DataTypes.FLOAT();
      case "float8" -> DataTypes.DOUBLE();
      case "varchar" -> DataTypes.VARCHAR(Math.max(1, column.length()));
      case "bytea" -> DataTypes.BYTES();
      case "date" -> DataTypes.DATE();
      case "timestamp" -> DataTypes.TIMESTAMP(column.scale().orElse(6));
      case "timestamptz" -> new ZonedTimestampType(column.scale().orElse(6));
      case "numeric" ->
          column.length() > 0 && column.length() <= 38
              ? DataTypes.DECIMAL(column.length(), column.scale().orElse(0))
              : DataTypes.DECIMAL(38, 0);
      // As releases after 3.6 do.
      case "_timestamptz" -> DataTypes.ARRAY(DataTypes.TIMESTAMP_LTZ(6));
      default ->
          name.startsWith("_")
              ? DataTypes.ARRAY(typeOf(name.substring(1), column))
              : DataTypes.STRING();
    };
  }
}
