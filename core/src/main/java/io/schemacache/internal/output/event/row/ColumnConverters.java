package io.schemacache.internal.output.event.row;

import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.apache.kafka.connect.data.Schema;

/** A deserializer's column converters, as the planner needs to know them. */
public interface ColumnConverters {
  /** Whether the deserializer may convert this column differently from the base class. */
  boolean isCustom(Schema column, DataType type);

  /** Returns the deserializer's converter for non-null values of any type but a row. */
  DeserializationRuntimeConverter converterFor(DataType type);
}
