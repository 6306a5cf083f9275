package io.schemacache.pipeline.transform;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.runtime.CacheOptions;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.StreamTask;

/**
 * Takes the place of an operator of stock's, which keeps its state and gets every event that a
 * subclass does not take.
 */
abstract class WrappedOperator<I> extends AbstractStreamOperator<Event>
    implements OneInputStreamOperator<I, Event> {
  private static final long serialVersionUID = 1L;

  final OneInputStreamOperator<I, Event> stock;
  final CacheOptions options;

  @SuppressWarnings("unchecked")
  WrappedOperator(StreamOperator<?> stock, CacheOptions options) {
    this.stock = (OneInputStreamOperator<I, Event>) stock;
    this.options = options;
  }

  @Override
  public void setup(StreamTask<?, ?> task, StreamConfig config, Output<StreamRecord<Event>> out) {
    super.setup(task, config, out);
    try {
      // Flink 2 has made it protected.
      Forwarding.invoke(
          Fields.method(
              AbstractStreamOperator.class,
              "setup",
              StreamTask.class,
              StreamConfig.class,
              Output.class),
          stock,
          task,
          config,
          out);
    } catch (NoSuchMethodException e) {
      throw new LinkageError("Schema Cache does not support this release of Flink", e);
    }
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    ((AbstractStreamOperator<?>) stock).initializeState(context);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    ((AbstractStreamOperator<?>) stock).snapshotState(context);
  }

  @Override
  public void finish() throws Exception {
    stock.finish();
  }

  @Override
  public void close() throws Exception {
    try {
      stock.close();
    } finally {
      super.close();
    }
  }
}
