package io.schemacache.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.apache.kafka.connect.data.Struct;

/**
 * The one way to a struct's array of values. Its getters either look a name up or put the default
 * in place of NULL, and even the indexed one costs a tenth of a row's time. If Connect ever changes
 * this field, the class fails to load, the self-check fails, and every table goes to the delegate.
 */
final class StructValues {
  private static final MethodHandle GETTER = getter();

  private StructValues() {}

  /** Returns the struct's own array, which must not be changed. A NULL is a null element. */
  static Object[] of(Struct struct) {
    try {
      return (Object[]) GETTER.invokeExact(struct);
    } catch (Throwable t) {
      throw new LinkageError("Cannot read a struct's values", t);
    }
  }

  private static MethodHandle getter() {
    try {
      java.lang.reflect.Field field = Struct.class.getDeclaredField("values");
      field.setAccessible(true);
      return MethodHandles.lookup().unreflectGetter(field);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot read a struct's values", e);
    }
  }
}
