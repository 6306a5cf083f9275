package io.schemacache.testkit;

import java.util.Map;
import java.util.Set;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.factories.DataSinkFactory;
import org.apache.flink.cdc.common.function.HashFunctionProvider;
import org.apache.flink.cdc.common.sink.DataSink;
import org.apache.flink.cdc.common.sink.EventSinkProvider;
import org.apache.flink.cdc.common.sink.FlinkSinkFunctionProvider;
import org.apache.flink.cdc.common.sink.MetadataApplier;

/** The YAML sink {@code type: recording}, whose option {@code into} names a {@link Recording}. */
public class RecordingSinkFactory implements DataSinkFactory {
  @Override
  public String identifier() {
    return "recording";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  protected EventSinkProvider sink(Map<String, String> options) {
    return FlinkSinkFunctionProvider.of(new RecordingSink(options.get("into")));
  }

  protected MetadataApplier applier(Map<String, String> options) {
    return event -> {};
  }

  @Override
  public DataSink createDataSink(Context context) {
    return new DataSink() {
      @Override
      public EventSinkProvider getEventSinkProvider() {
        return sink(context.getFactoryConfiguration().toMap());
      }

      /**
       * Flink CDC's default hashes a binary key by its array's identity. Tests' first column is an
       * id.
       */
      @Override
      public HashFunctionProvider<DataChangeEvent> getDataChangeEventHashFunctionProvider() {
        return (table, schema) ->
            change -> (change.after() == null ? change.before() : change.after()).getInt(0);
      }

      @Override
      public MetadataApplier getMetadataApplier() {
        return applier(context.getFactoryConfiguration().toMap());
      }
    };
  }
}
