package io.schemacache.pipeline;

import io.schemacache.internal.reflect.Copies;
import io.schemacache.pipeline.stage.SinkPart;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.runtime.operators.sink.DataSinkWriterOperatorFactory;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

/**
 * Stock's factory of the sink's writer, which also starts our parts in that sink. Not every sink
 * gives its serializer a place for metrics.
 */
final class StartingWriterFactory<C> extends DataSinkWriterOperatorFactory<C> {
  private static final long serialVersionUID = 1L;

  private ArrayList<SinkPart> parts;
  private String remarks;

  /** Never runs, since each release has another: an instance is a copy of stock's. */
  @SuppressWarnings({"NullAway.Init", "UnusedMethod"})
  private StartingWriterFactory() {
    super(null, false, null);
  }

  /** Returns the same stream, which swaps the factory when the composer adds the writer to it. */
  static DataStream<Event> after(DataStream<Event> stream, List<SinkPart> parts, String remarks) {
    return new DataStream<Event>(stream.getExecutionEnvironment(), stream.getTransformation()) {
      @Override
      @SuppressWarnings("unchecked")
      protected <R> SingleOutputStreamOperator<R> doTransform(
          String name, TypeInformation<R> type, StreamOperatorFactory<R> stock) {
        if (parts.isEmpty() || stock.getClass() != DataSinkWriterOperatorFactory.class) {
          return super.doTransform(name, type, stock);
        }
        StartingWriterFactory<?> ours = Copies.subclass(stock, StartingWriterFactory.class);
        ours.parts = new ArrayList<>(parts);
        ours.remarks = remarks;
        return super.doTransform(name, type, (StreamOperatorFactory<R>) ours);
      }
    };
  }

  @Override
  @SuppressWarnings("TypeParameterUnusedInFormals") // The signature is Flink's.
  public <T extends StreamOperator<CommittableMessage<C>>> T createStreamOperator(
      StreamOperatorParameters<CommittableMessage<C>> parameters) {
    T writer = super.createStreamOperator(parameters);
    parts.forEach(part -> part.start(writer.getMetricGroup(), remarks));
    return writer;
  }
}
