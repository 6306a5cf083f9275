package io.schemacache.mysql;

import java.util.function.Function;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;

/**
 * The one way to the deserializer inside a MySQL source reader. The pipeline connector's emitter
 * captures its deserializer in a lambda, so replacing the source's own field would do nothing.
 */
final class ReaderAccess {
  private static final String READER =
      "org.apache.flink.connector.base.source.reader.SourceReaderBase";

  /**
   * From 3.5 a subclass has a field of the same name, but this class's is the one that is called.
   */
  private static final String EMITTER =
      "org.apache.flink.cdc.connectors.mysql.source.reader.MySqlRecordEmitter";

  private ReaderAccess() {}

  /**
   * Replaces the deserializer of a reader that has not started, and returns the new one.
   *
   * @throws ReflectiveOperationException if there is no such place; the reader is then unchanged
   */
  static <D extends DebeziumEventDeserializationSchema> D replaceDeserializer(
      SourceReader<?, ?> reader, Function<DebeziumEventDeserializationSchema, D> decorator)
      throws ReflectiveOperationException {
    Object emitter = field(reader, READER, "recordEmitter").get(reader);
    java.lang.reflect.Field slot = field(emitter, EMITTER, "debeziumDeserializationSchema");
    Object current = slot.get(emitter);
    if (!(current instanceof DebeziumEventDeserializationSchema)) {
      throw new ReflectiveOperationException(
          current.getClass().getName() + " is not a DebeziumEventDeserializationSchema");
    }
    D replacement = decorator.apply((DebeziumEventDeserializationSchema) current);
    slot.set(emitter, replacement);
    return replacement;
  }

  private static java.lang.reflect.Field field(Object target, String owner, String name)
      throws NoSuchFieldException {
    for (Class<?> c = target.getClass(); c != null; c = c.getSuperclass()) {
      if (c.getName().equals(owner)) {
        java.lang.reflect.Field field = c.getDeclaredField(name);
        field.setAccessible(true);
        return field;
      }
    }
    throw new NoSuchFieldException(target.getClass().getName() + " is not a " + owner);
  }
}
