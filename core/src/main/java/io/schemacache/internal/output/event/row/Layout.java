package io.schemacache.internal.output.event.row;

import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.kafka.connect.data.Struct;

/** Tells an output which columns to write for the rows of one schema, and as which types. */
public interface Layout {
  /** Returns an object that is the same for all layouts that write equal schemas alike. */
  Object version();

  RowPlan plan(RowPlanner planner);

  /** Writes a row slowly, and leaves its byte buffers as they are. */
  RecordData write(Struct row);

  /** Whether stock writes these rows with the same bytes, if it does not fail. */
  boolean sameAsStock();

  /** Returns the columns as they are written. */
  RowType type();
}
