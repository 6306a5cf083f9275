package io.schemacache.pipeline.expression;

import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;

/** What the expressions can read of one image of a change. */
public final class Inputs {
  public final RecordData row;
  final DataChangeEvent change;
  final boolean isAfter;
  final long epochMillis;

  public Inputs(DataChangeEvent change, boolean isAfter, long epochMillis) {
    this.row = isAfter ? change.after() : change.before();
    this.change = change;
    this.isAfter = isAfter;
    this.epochMillis = epochMillis;
  }
}
