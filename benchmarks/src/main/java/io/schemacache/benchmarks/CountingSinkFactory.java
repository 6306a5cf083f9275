package io.schemacache.benchmarks;

import io.schemacache.testkit.RecordingSinkFactory;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.sink.EventSinkProvider;
import org.apache.flink.cdc.common.sink.FlinkSinkFunctionProvider;
import org.apache.flink.streaming.api.functions.sink.SinkFunction;

/** The YAML sink {@code type: counting}, which counts data changes and drops them. */
public final class CountingSinkFactory extends RecordingSinkFactory {
  static final AtomicLong ROWS = new AtomicLong();

  /** When the sink last failed on request. */
  static volatile long failedAt;

  private static volatile boolean failing;

  /** Has the next data change fail the task. */
  static void failOnce() {
    failing = true;
  }

  @Override
  public String identifier() {
    return "counting";
  }

  @Override
  protected EventSinkProvider sink(Map<String, String> options) {
    return FlinkSinkFunctionProvider.of(new Sink());
  }

  @SuppressWarnings("deprecation") // Flink 1.x runs it.
  private static final class Sink implements SinkFunction<Event> {
    private static final long serialVersionUID = 1L;

    @Override
    public void invoke(Event event, SinkFunction.Context context) {
      if (event instanceof DataChangeEvent) {
        if (failing) {
          failing = false;
          failedAt = System.nanoTime();
          throw new IllegalStateException("A failure that the benchmark asked for");
        }
        ROWS.incrementAndGet();
      }
    }
  }
}
