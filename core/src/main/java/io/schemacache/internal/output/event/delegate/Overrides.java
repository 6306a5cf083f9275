package io.schemacache.internal.output.event.delegate;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Lists the methods that a class's ancestry overrides, by the class that declares each. */
final class Overrides {
  private Overrides() {}

  /**
   * Returns every method, from {@code type} up to {@code base}, that overrides one of the base's.
   */
  static List<Method> of(Class<?> type, Class<?> base) {
    Set<String> overridable = new HashSet<>();
    for (Class<?> c = base; c != null && c != Object.class; c = c.getSuperclass()) {
      for (Method method : c.getDeclaredMethods()) {
        if (Modifier.isPublic(method.getModifiers())
            || Modifier.isProtected(method.getModifiers())) {
          overridable.add(signature(method));
        }
      }
    }
    List<Method> overrides = new ArrayList<>();
    for (Class<?> c = type; c != null && c != base; c = c.getSuperclass()) {
      for (Method method : c.getDeclaredMethods()) {
        if (!Modifier.isStatic(method.getModifiers()) && overridable.contains(signature(method))) {
          overrides.add(method);
        }
      }
    }
    return overrides;
  }

  private static String signature(Method method) {
    return method.getName() + Arrays.toString(method.getParameterTypes());
  }
}
