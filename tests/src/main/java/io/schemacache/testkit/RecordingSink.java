package io.schemacache.testkit;

import java.util.List;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.streaming.api.checkpoint.ListCheckpointed;
import org.apache.flink.streaming.api.functions.sink.SinkFunction;

/** Writes to a {@link Recording}, exactly once at parallelism 1. */
@SuppressWarnings("deprecation") // Flink 1.18 runs it, where these interfaces are the short way.
final class RecordingSink implements SinkFunction<Event>, ListCheckpointed<Integer> {
  private static final long serialVersionUID = 1L;

  private final String recording;

  RecordingSink(String recording) {
    this.recording = recording;
  }

  @Override
  public void invoke(Event event, Context context) {
    Recording.named(recording).add(event);
  }

  @Override
  public List<Integer> snapshotState(long checkpoint, long timestamp) {
    return List.of(Recording.named(recording).events().size());
  }

  @Override
  public void restoreState(List<Integer> sizes) {
    Recording.named(recording).rollBackTo(sizes.get(0));
  }
}
