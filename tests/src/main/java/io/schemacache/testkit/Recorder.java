package io.schemacache.testkit;

import java.util.List;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;

/** Writes to a {@link Recording}, exactly once. A filter runs on any Flink. */
public class Recorder<T> extends RichFilterFunction<T> implements CheckpointedFunction {
  private static final long serialVersionUID = 1L;
  private final String recording;
  private final MapFunction<T, Event> eventOf;
  private transient String subtask;
  private transient ListState<Integer> count;

  public Recorder(String recording, MapFunction<T, Event> eventOf) {
    this.recording = recording;
    this.eventOf = eventOf;
  }

  @Override
  public boolean filter(T item) throws Exception {
    Recording.named(recording).add(subtask, eventOf.map(item));
    return false;
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    subtask = getRuntimeContext().getMetricGroup().getAllVariables().get("<subtask_index>");
    count =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("count", Integer.class));
    count.get().forEach(saved -> Recording.named(recording).rollBack(subtask, saved));
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    count.update(List.of(Recording.named(recording).countOf(subtask)));
  }
}
