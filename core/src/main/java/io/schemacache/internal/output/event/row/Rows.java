package io.schemacache.internal.output.event.row;

import org.apache.flink.cdc.common.data.RecordData;
import org.jspecify.annotations.Nullable;

/** A record's one or two rows, in the order in which stock converts them. */
public final class Rows {
  public final RecordData first;
  public final @Nullable RecordData second;

  public Rows(RecordData first, @Nullable RecordData second) {
    this.first = first;
    this.second = second;
  }
}
