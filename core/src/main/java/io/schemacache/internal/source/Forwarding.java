package io.schemacache.internal.source;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.Supplier;

/**
 * Forwards a whole interface but for one getter. Flink CDC's interfaces gain methods with each
 * release, so a class compiled against one release would drop them, or fail to link, on another.
 */
final class Forwarding {
  private Forwarding() {}

  static <T> T allBut(Class<T> type, T target, String getter, Supplier<?> replacement) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) -> {
              if (method.getName().equals(getter) && args == null) {
                return replacement.get();
              }
              if (method.getName().equals("equals") && method.getDeclaringClass() == Object.class) {
                return proxy == args[0];
              }
              try {
                return method.invoke(target, args);
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              }
            }));
  }
}
