package io.schemacache.pipeline.transform;

import io.schemacache.internal.row.Extent;
import io.schemacache.internal.row.RowView;
import java.util.Collection;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.schema.Schema;

/** Some columns of a schema, by which two of its rows are compared. */
final class ColumnSet {
  private final int[] columns;
  private final Extent[] extents;

  /** Ignores a name that the schema lacks. */
  ColumnSet(Schema schema, Collection<String> names) {
    this.columns =
        names.stream()
            .mapToInt(schema.getColumnNames()::indexOf)
            .filter(column -> column >= 0)
            .toArray();
    this.extents =
        IntStream.of(columns)
            .mapToObj(column -> Extent.of(schema.getColumns().get(column).getType()))
            .toArray(Extent[]::new);
  }

  boolean differ(RecordData one, RecordData other) {
    RowView first = new RowView(one);
    RowView second = new RowView(other);
    for (int i = 0; i < columns.length; i++) {
      if (!first.agrees(second, columns[i], extents[i])) {
        return true;
      }
    }
    return false;
  }

  boolean hasNull(RecordData row) {
    return IntStream.of(columns).anyMatch(row::isNullAt);
  }
}
