package io.schemacache.internal.output.event.row;

import io.schemacache.internal.plan.HandOver;
import io.schemacache.internal.plan.Plan;
import io.schemacache.internal.reflect.StructValues;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * How to write the rows of one schema, or why they cannot be written. It holds no reference to the
 * schema, so it serves equal instances and keeps no dead one alive.
 */
public final class RowPlan extends Plan {
  static final int[] NONE = {};

  final Column[] columns;

  /**
   * Each column's position in the struct; empty unless a declaration or a custom inference has
   * changed them.
   */
  private final int[] sources;

  /** The arrays and maps whose elements' schema is mutable, so that their type may change. */
  final int[] unsettled;

  private final @Nullable HandOver obstacle;

  /** The {@link Layout#version} that the rows follow, or null if they follow their own schema. */
  public final @Nullable Object layoutVersion;

  RowPlan(Column[] columns, int[] sources, int[] unsettled, @Nullable Layout layout) {
    this.layoutVersion = layout == null ? null : layout.version();
    this.columns = columns;
    this.sources = isIdentity(sources) ? NONE : sources;
    this.unsettled = unsettled;
    this.obstacle = null;
  }

  RowPlan(HandOver obstacle, @Nullable Layout layout) {
    this.layoutVersion = layout == null ? null : layout.version();
    this.columns = new Column[0];
    this.sources = NONE;
    this.unsettled = NONE;
    this.obstacle = obstacle;
  }

  @Override
  public @Nullable HandOver obstacle() {
    return obstacle;
  }

  @Override
  public long bytes() {
    long bytes = 64 + 8L * columns.length + 4L * (sources.length + unsettled.length);

    for (Column column : columns) {
      bytes += column.kind == RowKind.CONVERTED ? 48 + bytes(column.type) : 0;
    }
    return obstacle == null ? bytes : bytes + 96 + 2L * obstacle.detail.length();
  }

  /** Returns the struct's values, each at its column's position. They must not be changed. */
  Object[] valuesOf(Struct row) {
    Object[] values = StructValues.of(row);
    if (sources.length == 0) {
      return values;
    }
    Object[] placed = new Object[sources.length];
    for (int i = 0; i < placed.length; i++) {
      placed[i] = values[sources[i]];
    }
    return placed;
  }

  Field fieldOf(int column, Schema row) {
    return row.fields().get(sources.length == 0 ? column : sources[column]);
  }

  private static long bytes(DataType type) {
    return 64 + type.getChildren().stream().mapToLong(RowPlan::bytes).sum();
  }

  private static boolean isIdentity(int[] positions) {
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] != i) {
        return false;
      }
    }
    return true;
  }
}
