package io.schemacache.internal.declared;

import io.schemacache.internal.reflect.Forwarding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/**
 * Takes a reader's schema events through its {@link DeclaredTables}, and those through checkpoints.
 */
public final class DeclaringReader {
  private final DeclaredTables declarations;
  private final PipelineConnector pipeline;
  private boolean started;
  private @Nullable DeclaringOutput output;

  private DeclaringReader(DeclaredTables declarations, PipelineConnector pipeline) {
    this.declarations = declarations;
    this.pipeline = pipeline;
  }

  /** Takes a reader of events. Flink gives one its restored splits before it starts it. */
  @SuppressWarnings("unchecked")
  public static <T, S extends SourceSplit> SourceReader<T, S> around(
      SourceReader<T, S> reader, DeclaredTables declarations, PipelineConnector pipeline) {
    DeclaringReader ours = new DeclaringReader(declarations, pipeline);
    SourceReader<Event, SourceSplit> stock = (SourceReader<Event, SourceSplit>) reader;
    return Forwarding.to(SourceReader.class, reader)
        .on("pollNext", (arguments, call) -> ours.poll(stock, (ReaderOutput<Event>) arguments[0]))
        .on(
            "addSplits",
            (arguments, call) -> {
              stock.addSplits(ours.withoutNotes((List<SourceSplit>) arguments[0]));
              return null;
            })
        .on(
            "snapshotState",
            (arguments, call) -> ours.withNotes(stock.snapshotState((Long) arguments[0])))
        .on(
            "handleSourceEvents",
            (arguments, call) -> {
              call.call();
              // What an event has called for must go out before the next checkpoint.
              if (ours.output != null) {
                declarations.flush(ours.output.target::collect);
              }
              return null;
            })
        .on(
            "start",
            (arguments, call) -> {
              ours.started = true;
              return call.call();
            })
        .build();
  }

  private InputStatus poll(SourceReader<Event, ?> stock, ReaderOutput<Event> flinks)
      throws Exception {
    if (output == null || output.target != flinks) {
      output = new DeclaringOutput(flinks, flinks);
    }
    InputStatus status = stock.pollNext(output);
    declarations.flush(flinks::collect);
    return status;
  }

  private List<SourceSplit> withoutNotes(List<SourceSplit> splits) throws IOException {
    List<SourceSplit> plain = new ArrayList<>();
    for (SourceSplit split : splits) {
      declarations.notes().noteSplit(pipeline.tablesOf(split));
      Map<String, String> offset = pipeline.offsetOf(split);
      plain.add(
          offset == null
              ? split
              : pipeline.withOffset(
                  split, declarations.notes().read(offset, !started, pipeline.hasChunks(split))));
    }
    return plain;
  }

  private List<SourceSplit> withNotes(List<SourceSplit> splits) throws IOException {
    List<SourceSplit> noted = new ArrayList<>();
    for (SourceSplit split : splits) {
      Map<String, String> offset = pipeline.offsetOf(split);
      noted.add(
          offset == null ? split : pipeline.withOffset(split, declarations.notes().write(offset)));
    }
    return noted;
  }

  /** The reader's output, or that of one of its splits. */
  private final class DeclaringOutput implements ReaderOutput<Event> {
    private final ReaderOutput<Event> main;
    private final SourceOutput<Event> target;
    private final Consumer<Event> untimed;

    DeclaringOutput(ReaderOutput<Event> main, SourceOutput<Event> target) {
      this.main = main;
      this.target = target;
      this.untimed = target::collect;
    }

    @Override
    public void collect(Event event) {
      declarations.flush(untimed);
      if (event instanceof DataChangeEvent) {
        target.collect(event);
      } else {
        declarations.pass((SchemaChangeEvent) event, untimed);
      }
    }

    @Override
    public void collect(Event event, long timestamp) {
      declarations.flush(untimed);
      if (event instanceof DataChangeEvent) {
        target.collect(event, timestamp);
      } else {
        declarations.pass((SchemaChangeEvent) event, each -> target.collect(each, timestamp));
      }
    }

    @Override
    public void emitWatermark(Watermark watermark) {
      target.emitWatermark(watermark);
    }

    @Override
    public void markIdle() {
      target.markIdle();
    }

    @Override
    public void markActive() {
      target.markActive();
    }

    @Override
    public SourceOutput<Event> createOutputForSplit(String split) {
      return new DeclaringOutput(main, main.createOutputForSplit(split));
    }

    @Override
    public void releaseOutputForSplit(String split) {
      main.releaseOutputForSplit(split);
    }
  }
}
