package io.schemacache.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.factories.DataSinkFactory;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.common.factories.FactoryHelper;
import org.apache.flink.cdc.common.sink.DataSink;
import org.apache.flink.cdc.common.sink.FlinkSinkProvider;
import org.apache.flink.util.InstantiationUtil;

/** The serializers of a sink that a factory has made, as a subtask gets them. */
public final class Serializers {
  public final List<RecordedMetrics> metrics = new ArrayList<>();
  private final List<Object> serializers = new ArrayList<>();

  /** Takes a YAML type, ours or stock's. */
  public Serializers(ClassLoader loader, String type, Map<String, String> options)
      throws Exception {
    DataSinkFactory factory =
        (DataSinkFactory)
            ServiceLoader.load(Factory.class, loader).stream()
                .map(ServiceLoader.Provider::get)
                .filter(each -> each.identifier().equals(type))
                .findFirst()
                .orElseThrow();
    DataSink made =
        factory.createDataSink(
            new FactoryHelper.DefaultContext(
                Configuration.fromMap(options),
                Configuration.fromMap(Map.of("local-time-zone", "Europe/Berlin")),
                loader));
    Object sink =
        InstantiationUtil.deserializeObject(
            InstantiationUtil.serializeObject(
                ((FlinkSinkProvider) made.getEventSinkProvider()).getSink()),
            loader);
    if (type.startsWith("kafka")) {
      Object records = field(sink, "recordSerializer");
      serializers.addAll(
          List.of(field(records, "keySerialization"), field(records, "valueSerialization")));
      Foreign.call(serializers.get(1), "open", (Object) null);
    } else if (type.startsWith("starrocks")) {
      serializers.add(field(sink, "serializationSchema"));
      Foreign.call(serializers.get(0), "open", null, null);
    } else {
      serializers.add(field(sink, "serializer"));
    }
    for (Object serializer : serializers) {
      if (serializer.getClass().getName().startsWith("io.schemacache")) {
        metrics.add(new RecordedMetrics());
        Foreign.call(serializer, "start", metrics.get(metrics.size() - 1), "");
      }
    }
  }

  /** Returns an event's messages, each byte as one character. */
  public List<String> write(Event event) throws Exception {
    List<String> messages = new ArrayList<>();
    for (Object serializer : serializers) {
      Object message = Foreign.call(serializer, "serialize", event);
      if (message != null && !(message instanceof byte[])) {
        messages.add(
            Foreign.call(message, "getDatabase") + "." + Foreign.call(message, "getTable"));
        message = Foreign.call(message, "getRow");
      }
      if (message != null) {
        messages.add(
            new String(
                message instanceof String text ? text.getBytes(UTF_8) : (byte[]) message,
                ISO_8859_1));
      }
    }
    return messages;
  }

  /** Returns a metric of the serializer that writes the rows. */
  public long metric(String name) {
    return metrics.get(metrics.size() - 1).value(name);
  }

  private static Object field(Object owner, String name) throws Exception {
    java.lang.reflect.Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }
}
