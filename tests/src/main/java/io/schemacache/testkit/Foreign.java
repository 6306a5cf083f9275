package io.schemacache.testkit;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Calls into the classes of a connector that only another loader has. */
public final class Foreign {
  private Foreign() {}

  /**
   * Calls the public method of a name that takes these arguments, on a class or an object of
   * another loader.
   */
  public static Object call(Object target, String name, @Nullable Object... arguments)
      throws Exception {
    for (Method method :
        (target instanceof Class<?> type ? type : target.getClass()).getMethods()) {
      if (method.getName().equals(name)
          && method.getParameterCount() == arguments.length
          && IntStream.range(0, arguments.length)
              .allMatch(
                  i ->
                      arguments[i] == null
                          || MethodType.methodType(method.getParameterTypes()[i])
                              .wrap()
                              .returnType()
                              .isInstance(arguments[i]))) {
        method.setAccessible(true);
        return method.invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(name);
  }
}
