package io.schemacache.pipeline.json;

import io.schemacache.internal.row.RowView;

/** Writes the values of one type, which are not NULL. */
public interface JsonValue {
  /**
   * Takes 0 as the start of a column's value, and for an array's element where that array starts.
   */
  void write(RowView row, int start, long slot, JsonBytes out);
}
