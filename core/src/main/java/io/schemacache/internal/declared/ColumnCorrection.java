package io.schemacache.internal.declared;

import org.apache.flink.cdc.common.types.DataType;
import org.jspecify.annotations.Nullable;

/** A way in which stock's declaration of a column is not true of its rows. */
public final class ColumnCorrection {
  public final String column;

  /** Null if the column is left out. */
  final @Nullable DataType type;

  /** For the log; null if the user has asked for this. */
  final @Nullable String explanation;

  private ColumnCorrection(String column, @Nullable DataType type, @Nullable String explanation) {
    this.column = column;
    this.type = type;
    this.explanation = explanation;
  }

  public static ColumnCorrection retype(String column, DataType type) {
    return new ColumnCorrection(column, type, "is declared " + type);
  }

  /** For a column that the log lacks. */
  public static ColumnCorrection leaveOut(String column, String because) {
    return new ColumnCorrection(column, null, "is left out, because " + because);
  }

  public static ColumnCorrection exclude(String column) {
    return new ColumnCorrection(column, null, null);
  }
}
