package io.schemacache.pipeline.stage;

import java.io.Serializable;
import org.apache.flink.metrics.MetricGroup;

/** What stands in for a serializer of stock's, inside stock's sink. */
public interface SinkPart extends Serializable {
  /**
   * Is called once on each subtask, before its first event. The start-up line takes the remarks.
   */
  void start(MetricGroup metrics, String remarks);
}
