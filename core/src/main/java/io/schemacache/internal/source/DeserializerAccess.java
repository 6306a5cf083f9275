package io.schemacache.internal.source;

import io.schemacache.internal.reflect.Fields;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;

/**
 * The one way to the deserializer inside a source reader. A pipeline connector's emitter may
 * capture its deserializer in a lambda, so replacing the source's own field would do nothing.
 */
final class DeserializerAccess {
  private final Object emitter;
  private final java.lang.reflect.Field slot;

  /** Throws {@link ReflectiveOperationException} if the reader has no such place. */
  DeserializerAccess(SourceReader<?, ?> reader) throws ReflectiveOperationException {
    this.emitter = Fields.read(reader, "recordEmitter", Object.class);
    // A pipeline's emitter has a field of the same name, but its superclass's is the one called.
    this.slot = Fields.topmost(emitter.getClass(), "debeziumDeserializationSchema");
  }

  DebeziumEventDeserializationSchema deserializer() throws ReflectiveOperationException {
    Object current = slot.get(emitter);
    if (!(current instanceof DebeziumEventDeserializationSchema)) {
      throw new ReflectiveOperationException(
          current.getClass().getName() + " is not a DebeziumEventDeserializationSchema");
    }
    return (DebeziumEventDeserializationSchema) current;
  }

  /** For a reader that has not started. */
  void replaceDeserializer(DebeziumEventDeserializationSchema replacement)
      throws ReflectiveOperationException {
    slot.set(emitter, replacement);
  }
}
