package io.schemacache.internal.reflect;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A private field of a foreign class. A missing field shows when the slot is made, before anything
 * has been changed.
 *
 * @param <V> the field's type
 */
public final class Slot<V> {
  private final java.lang.reflect.Field field;

  /** Finds a field, final or not. */
  public Slot(Class<?> owner, String name) throws NoSuchFieldException {
    this.field = Fields.topmost(owner, name);
  }

  public V get(Object target) {
    return requireNonNull(orNull(target), field.getName());
  }

  @SuppressWarnings("unchecked")
  public @Nullable V orNull(Object target) {
    try {
      return (V) field.get(target);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }

  public void set(Object target, @Nullable V value) {
    try {
      field.set(target, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }
}
