package io.schemacache.internal.output.event.row;

import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.jspecify.annotations.Nullable;

/**
 * How to write one column of a {@link RowPlan}. Immutable. It has no name or position, so that all
 * columns of one directly written type can be one object.
 */
public final class Column {
  final RowKind kind;
  final DataType type;
  final boolean failsOnNull;

  /** The delegate's converter; present for {@link RowKind#CONVERTED} only. */
  final @Nullable DeserializationRuntimeConverter converter;

  Column(
      RowKind kind,
      DataType type,
      boolean failsOnNull,
      @Nullable DeserializationRuntimeConverter converter) {
    this.kind = kind;
    this.type = type;
    this.failsOnNull = failsOnNull;
    this.converter = converter;
  }
}
