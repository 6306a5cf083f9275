package io.schemacache.internal.reflect;

import java.util.Collection;
import java.util.Map;

/**
 * The one way to the deserializer inside a source reader. A pipeline connector's emitter may
 * capture its deserializer in a lambda, so replacing the source's own field would do nothing.
 */
public final class DeserializerAccess {
  private final Object emitter;
  private final java.lang.reflect.Field slot;

  /** Throws {@link ReflectiveOperationException} if the reader has no such place. */
  public DeserializerAccess(Object reader) throws ReflectiveOperationException {
    this.emitter = Fields.read(reader, "recordEmitter", Object.class);
    // A pipeline's emitter has a field of the same name, but its superclass's is the one called.
    this.slot = Fields.topmost(emitter.getClass(), "debeziumDeserializationSchema");
  }

  public Object deserializer() throws ReflectiveOperationException {
    return slot.get(emitter);
  }

  /** Returns the declarations that a pipeline's emitter has ready. */
  public Collection<?> declarations() throws ReflectiveOperationException {
    Object ready = Fields.read(emitter, "createTableEventCache", Object.class);
    return ready instanceof Map ? ((Map<?, ?>) ready).values() : (Collection<?>) ready;
  }

  /** For a reader that has not started. */
  public void replaceDeserializer(Object replacement) throws ReflectiveOperationException {
    slot.set(emitter, replacement);
  }
}
