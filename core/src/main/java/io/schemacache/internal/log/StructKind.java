package io.schemacache.internal.log;

import io.schemacache.internal.runtime.LeaveToStock;
import org.jspecify.annotations.Nullable;

/**
 * A direct way to make a struct's value of a cell, for a column whose NULL stays NULL if it is
 * optional.
 */
public interface StructKind {
  /**
   * Returns a cell's value, or null if that is for the column's own converter to say. It has no
   * side effects.
   */
  @Nullable Object convert(Object cell) throws LeaveToStock;
}
