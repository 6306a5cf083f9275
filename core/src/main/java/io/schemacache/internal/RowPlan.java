package io.schemacache.internal;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * How to write the rows of one schema, or why they cannot be written. Immutable. It holds no
 * reference to the schema, so it serves equal instances and keeps no dead one alive.
 */
public final class RowPlan {
  /** Why a schema's rows are left to the delegate. */
  public enum Obstacle {
    UNSUPPORTED_COLUMN,
    FAILED_SELF_CHECK
  }

  final Column[] columns;
  private final boolean inStructOrder;
  private final @Nullable Obstacle obstacle;
  private final String detail;

  private RowPlan(Column[] columns, @Nullable Obstacle obstacle, String detail) {
    this.columns = columns;
    this.inStructOrder = IntStream.range(0, columns.length).allMatch(i -> columns[i].source == i);
    this.obstacle = obstacle;
    this.detail = detail;
  }

  static RowPlan of(Column[] columns) {
    return new RowPlan(columns, null, "");
  }

  static RowPlan blocked(Obstacle obstacle, String detail) {
    return new RowPlan(new Column[0], obstacle, detail);
  }

  /** Returns the struct's values, each at its column's position. They must not be changed. */
  Object[] valuesOf(Struct row) {
    Object[] values = StructValues.of(row);
    return inStructOrder
        ? values
        : Arrays.stream(columns).map(column -> values[column.source]).toArray();
  }

  /** Returns null if the encoder can run this plan. */
  public @Nullable Obstacle obstacle() {
    return obstacle;
  }

  /** Says where the obstacle is, for a log line. */
  public String detail() {
    return detail;
  }
}
