package io.schemacache.internal.output.event.row;

import java.util.List;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.kafka.connect.data.Struct;

/** How the rows of one schema are written under their table's declaration. Immutable. */
public interface Layout {
  /** Names the columns that are declared NOT NULL, and are NULL in a row. */
  List<String> unexpectedNulls(Struct row);

  /** Throws {@link Stop} if a value of the row does not fit its declared type. */
  void check(Struct row);

  /** Writes a row that has been checked, slowly, and leaves its byte buffers as they are. */
  RecordData write(Struct row);

  /** Whether stock writes these rows with the same bytes, if it does not fail. */
  boolean sameAsStock();

  /** Returns the columns as they are written. */
  RowType type();
}
