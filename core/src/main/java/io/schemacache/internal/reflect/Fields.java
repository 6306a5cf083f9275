package io.schemacache.internal.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds private fields, for the few classes that reach into a foreign component. */
public final class Fields {
  private Fields() {}

  /** Returns the field of this name that is declared highest in a class's ancestry. */
  public static java.lang.reflect.Field topmost(Class<?> type, String name)
      throws NoSuchFieldException {
    java.lang.reflect.Field found = null;
    for (Class<?> c = type; c != null; c = c.getSuperclass()) {
      try {
        found = c.getDeclaredField(name);
      } catch (NoSuchFieldException e) {
        // An ancestor may have it.
      }
    }
    if (found == null) {
      throw new NoSuchFieldException(type.getName() + " has no field " + name);
    }
    found.setAccessible(true);
    return found;
  }

  /** Returns a method that a class declares, private or not. */
  public static Method method(Class<?> owner, String name, Class<?>... parameters)
      throws NoSuchMethodException {
    Method method = owner.getDeclaredMethod(name, parameters);
    method.setAccessible(true);
    return method;
  }

  /**
   * Returns a subclass, after a check that each of its methods with these names overrides one of
   * its superclass's. Otherwise it would never be called.
   */
  public static <T> Class<T> overriding(Class<T> subclass, String... names)
      throws NoSuchMethodException {
    for (Method own : subclass.getDeclaredMethods()) {
      if (Arrays.asList(names).contains(own.getName())) {
        subclass.getSuperclass().getMethod(own.getName(), own.getParameterTypes());
      }
    }
    return subclass;
  }

  /** Returns a constructor, private or not. */
  public static <T> Constructor<T> constructor(Class<T> type, Class<?>... parameters)
      throws NoSuchMethodException {
    Constructor<T> constructor = type.getDeclaredConstructor(parameters);
    constructor.setAccessible(true);
    return constructor;
  }

  /** Returns the value of an object's field, which must be a non-null {@code type}. */
  public static <T> T read(Object target, String name, Class<T> type)
      throws ReflectiveOperationException {
    Object value = topmost(target.getClass(), name).get(target);
    if (!type.isInstance(value)) {
      throw new NoSuchFieldException(
          target.getClass().getName() + "." + name + " holds no " + type.getName());
    }
    return type.cast(value);
  }

  /** Sets an object's field, final or not. */
  public static void write(Object target, String name, @Nullable Object value)
      throws ReflectiveOperationException {
    topmost(target.getClass(), name).set(target, value);
  }

  /** Returns every field in which an object holds another. */
  public static List<java.lang.reflect.Field> holding(Object holder, Object value)
      throws IllegalAccessException {
    List<java.lang.reflect.Field> found = new ArrayList<>();
    for (Class<?> c = holder.getClass(); c != Object.class; c = c.getSuperclass()) {
      for (java.lang.reflect.Field field : c.getDeclaredFields()) {
        if (field.getType().isInstance(value)) {
          field.setAccessible(true);
          if (field.get(holder) == value) {
            found.add(field);
          }
        }
      }
    }
    return found;
  }

  /** Returns the value of this very type that a lambda has captured. */
  public static <T> Optional<T> captured(Object lambda, Class<T> type)
      throws ReflectiveOperationException {
    for (java.lang.reflect.Field field : lambda.getClass().getDeclaredFields()) {
      if (field.getType() == type) {
        field.setAccessible(true);
        return Optional.ofNullable(type.cast(field.get(lambda)));
      }
    }
    return Optional.empty();
  }
}
