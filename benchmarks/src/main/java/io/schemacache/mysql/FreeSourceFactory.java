package io.schemacache.mysql;

import io.schemacache.testkit.StandInDeserializer;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.source.DataSource;
import org.apache.flink.cdc.common.source.FlinkSourceProvider;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The YAML source {@code type: mysql-free}, which measures a pipeline's ceiling: it deserializes
 * one record, and emits that event for all the others. It is in this package to reach the reader's
 * seam.
 */
public final class FreeSourceFactory implements DataSourceFactory {
  @Override
  public String identifier() {
    return "mysql-free";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DataSource createDataSource(Context context) {
    DataSource cached = new CachedMySqlSourceFactory().createDataSource(context);
    return Forwarding.allBut(
        DataSource.class,
        cached,
        "getEventSourceProvider",
        () -> {
          Source<Event, ?, ?> source =
              ((FlinkSourceProvider) cached.getEventSourceProvider()).getSource();
          @SuppressWarnings("unchecked")
          Source<Event, ?, ?> free =
              (Source<Event, ?, ?>)
                  Proxy.newProxyInstance(
                      getClass().getClassLoader(),
                      new Class<?>[] {Source.class},
                      new Installer(source));
          return FlinkSourceProvider.of(free);
        });
  }

  private record Installer(Source<Event, ?, ?> source) implements InvocationHandler, Serializable {
    @Override
    public Object invoke(Object proxy, Method method, Object[] args)
        throws ReflectiveOperationException {
      Object result = method.invoke(source, args);
      if (result instanceof SourceReader<?, ?> reader) {
        ReaderAccess.replaceDeserializer(reader, Repeating::new);
      }
      return result;
    }
  }

  private static final class Repeating extends StandInDeserializer {
    private static final long serialVersionUID = 1L;

    private final DebeziumEventDeserializationSchema real;
    private transient List<DataChangeEvent> first = List.of();

    Repeating(DebeziumEventDeserializationSchema real) {
      this.real = real;
    }

    @Override
    public List<DataChangeEvent> deserializeDataChangeRecord(SourceRecord record) throws Exception {
      if (first.isEmpty()) {
        first = real.deserializeDataChangeRecord(record);
      }
      return first;
    }
  }
}
