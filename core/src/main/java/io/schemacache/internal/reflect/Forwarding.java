package io.schemacache.internal.reflect;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Forwards a whole interface but for a method or two. Flink's and Flink CDC's interfaces gain
 * methods with each release, so a class compiled against one release would drop them, or fail to
 * link, on another.
 */
public final class Forwarding<T> {
  /** Stands between a caller and one method of the target. */
  public interface Interceptor {
    /** Returns the method's result. {@code call} runs it on the target. */
    @Nullable Object intercept(Object[] arguments, Callable<@Nullable Object> call)
        throws Exception;
  }

  private static final Object[] NO_ARGUMENTS = {};

  private final Class<T> type;
  private final Object target;
  private final Map<String, Interceptor> interceptors = new HashMap<>();

  private Forwarding(Class<T> type, Object target) {
    this.type = type;
    this.target = target;
  }

  public static <T> Forwarding<T> to(Class<T> type, Object target) {
    return new Forwarding<>(type, target);
  }

  /** Returns the target with another result for one getter. */
  public static <T> T allBut(Class<T> type, T target, String getter, Callable<?> replacement) {
    return to(type, target)
        .on(getter, (arguments, call) -> arguments.length == 0 ? replacement.call() : call.call())
        .build();
  }

  /**
   * Intercepts the methods of a name. Throws {@link NoSuchMethodError} if the interface has none,
   * since the interceptor would never run.
   */
  public Forwarding<T> on(String method, Interceptor interceptor) {
    if (Stream.of(type.getMethods()).noneMatch(each -> each.getName().equals(method))) {
      throw new NoSuchMethodError(
          "Schema Cache does not support this release, whose "
              + type.getName()
              + " has no method "
              + method);
    }
    interceptors.put(method, interceptor);
    return this;
  }

  public T build() {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(), new Class<?>[] {type}, new Handler(target, interceptors)));
  }

  /** Returns what is behind any number of interceptors. */
  public static Object targetOf(Object object) {
    InvocationHandler handler =
        Proxy.isProxyClass(object.getClass()) ? Proxy.getInvocationHandler(object) : null;
    return handler instanceof Handler ? targetOf(((Handler) handler).target) : object;
  }

  private static final class Handler implements InvocationHandler {
    final Object target;
    private final Map<String, Interceptor> interceptors;

    Handler(Object target, Map<String, Interceptor> interceptors) {
      this.target = target;
      this.interceptors = interceptors;
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
        throws Exception {
      Object[] given = arguments == null ? NO_ARGUMENTS : arguments;
      if (method.getName().equals("equals") && method.getDeclaringClass() == Object.class) {
        return proxy == given[0];
      }
      Interceptor interceptor = interceptors.get(method.getName());
      return interceptor == null
          ? Forwarding.invoke(method, target, arguments)
          : interceptor.intercept(given, () -> Forwarding.invoke(method, target, arguments));
    }
  }

  /** Calls a method, and throws what it throws. */
  public static @Nullable Object invoke(
      Method method, Object target, Object @Nullable ... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw Failures.rethrow(e.getTargetException());
    } catch (IllegalAccessException e) {
      throw new LinkageError(method.toString(), e);
    }
  }
}
