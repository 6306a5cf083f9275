package io.schemacache.testkit;

import java.io.IOException;
import java.util.Map;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.sink.EventSinkProvider;
import org.apache.flink.cdc.common.sink.FlinkSinkFunctionProvider;

/** The YAML sink {@code type: keyed}, whose option {@code into} names {@link KeyedRows}. */
@SuppressWarnings("deprecation") // Flink 1.18 runs it, where this interface is the short way.
public final class KeyedSinkFactory extends RecordingSinkFactory {
  @Override
  public String identifier() {
    return "keyed";
  }

  @Override
  protected EventSinkProvider sink(Map<String, String> options) {
    return FlinkSinkFunctionProvider.of(new Function(options.get("into")));
  }

  private static final class Function extends KeyedSink<Event>
      implements org.apache.flink.streaming.api.functions.sink.SinkFunction<Event> {
    private static final long serialVersionUID = 1L;

    Function(String name) {
      super(name);
    }

    @Override
    public void invoke(Event event, Context context) throws IOException {
      filter(event);
    }
  }
}
