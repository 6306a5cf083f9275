package io.schemacache.testkit;

import org.apache.flink.cdc.common.event.Event;

/** A {@link Recorder} as a YAML pipeline's sink. */
@SuppressWarnings("deprecation") // Flink 1.18 runs it, where this interface is the short way.
final class RecordingSink extends Recorder<Event>
    implements org.apache.flink.streaming.api.functions.sink.SinkFunction<Event> {
  private static final long serialVersionUID = 1L;

  RecordingSink(String recording) {
    super(recording, event -> event);
  }

  @Override
  public void invoke(Event event, Context context) throws Exception {
    filter(event);
  }
}
