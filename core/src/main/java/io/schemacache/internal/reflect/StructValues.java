package io.schemacache.internal.reflect;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.apache.kafka.connect.data.Struct;

/**
 * The one way to a struct's array of values. Its getters either look a name up or put the default
 * in place of NULL, and its setters validate. If Connect ever changes this field, the class fails
 * to load, and the self-check turns the fast path off.
 */
public final class StructValues {
  private static final MethodHandle GETTER = getter();

  private StructValues() {}

  /** Returns the struct's own array. A NULL is a null element. */
  public static Object[] of(Struct struct) {
    try {
      return (Object[]) GETTER.invokeExact(struct);
    } catch (Throwable t) {
      throw Failures.rethrow(t);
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
