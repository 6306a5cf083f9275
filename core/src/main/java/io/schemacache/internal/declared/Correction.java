package io.schemacache.internal.declared;

import org.apache.flink.cdc.common.types.DataType;
import org.jspecify.annotations.Nullable;

/** A way in which stock's declaration of a column is not true of its rows. */
public final class Correction {
  public final String column;

  /** Null if the column is left out. */
  final @Nullable DataType type;

  /** For the log; null if the user has asked for this. */
  final @Nullable String explanation;

  private Correction(String column, @Nullable DataType type, @Nullable String explanation) {
    this.column = column;
    this.type = type;
    this.explanation = explanation;
  }

  public static Correction retype(String column, DataType type) {
    return new Correction(column, type, "is declared " + type);
  }

  /** For a column that the log lacks. */
  public static Correction leaveOut(String column, String because) {
    return new Correction(column, null, "is left out, because " + because);
  }

  public static Correction exclude(String column) {
    return new Correction(column, null, null);
  }
}
