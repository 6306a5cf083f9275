package io.schemacache.internal;

import org.apache.flink.cdc.common.types.DataField;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** How to read and write one column of a {@link RowPlan}. Immutable. */
final class Column {
  final ColumnKind kind;

  /** Stands in for the schema's own field, whose default {@link Struct#get} would put for NULL. */
  final Field reader;

  final boolean failsOnNull;
  final String name;
  final DataType type;

  /** The delegate's converter; present for {@link ColumnKind#CONVERTED} only. */
  final @Nullable DeserializationRuntimeConverter converter;

  Column(
      ColumnKind kind,
      Field reader,
      boolean failsOnNull,
      DataField field,
      @Nullable DeserializationRuntimeConverter converter) {
    this.kind = kind;
    this.reader = reader;
    this.failsOnNull = failsOnNull;
    this.name = field.getName();
    this.type = field.getType();
    this.converter = converter;
  }
}
