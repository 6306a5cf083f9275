package io.schemacache.testkit;

import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.kafka.connect.data.Schema;

/** Infers STRING for geometry, without which the base class throws on a NULL point. */
public class GeometryAsText extends DebeziumSchemaDataTypeInference {
  private static final long serialVersionUID = 1L;

  @Override
  protected DataType inferStruct(Object value, Schema schema) {
    return String.valueOf(schema.name()).startsWith("io.debezium.data.geometry.")
        ? DataTypes.STRING()
        : super.inferStruct(value, schema);
  }
}
