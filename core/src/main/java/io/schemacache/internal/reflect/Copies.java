package io.schemacache.internal.reflect;

import java.lang.reflect.Modifier;
import org.objenesis.ObjenesisStd;

/** Copies foreign objects that have no constructor for it. */
public final class Copies {
  private Copies() {}

  /**
   * Returns a {@code type}, which is the original's class or extends it, with the original's
   * fields. No constructor runs.
   */
  public static <T> T shallow(Object original, Class<T> type) throws ReflectiveOperationException {
    if (!original.getClass().isAssignableFrom(type)) {
      throw new ReflectiveOperationException(
          type.getName() + " is no " + original.getClass().getName());
    }
    T copy = new ObjenesisStd(false).newInstance(type);
    for (Class<?> owner = original.getClass(); owner != null; owner = owner.getSuperclass()) {
      for (java.lang.reflect.Field field : owner.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          field.setAccessible(true);
          field.set(copy, field.get(original));
        }
      }
    }
    return copy;
  }

  /** The same, for an original whose class is known. */
  public static <T> T subclass(Object original, Class<T> type) {
    try {
      return shallow(original, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
