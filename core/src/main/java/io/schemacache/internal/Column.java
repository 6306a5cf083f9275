package io.schemacache.internal;

import org.apache.flink.cdc.common.types.DataField;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.jspecify.annotations.Nullable;

/** How to read and write one column of a {@link RowPlan}. Immutable. */
final class Column {
  final ColumnKind kind;

  /** The position in the struct, which a custom inference may have changed in the row. */
  final int source;

  final boolean failsOnNull;
  final String name;
  final DataType type;

  /** The delegate's converter; present for {@link ColumnKind#CONVERTED} only. */
  final @Nullable DeserializationRuntimeConverter converter;

  Column(
      ColumnKind kind,
      int source,
      boolean failsOnNull,
      DataField field,
      @Nullable DeserializationRuntimeConverter converter) {
    this.kind = kind;
    this.source = source;
    this.failsOnNull = failsOnNull;
    this.name = field.getName();
    this.type = field.getType();
    this.converter = converter;
  }
}
