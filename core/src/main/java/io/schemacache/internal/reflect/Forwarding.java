package io.schemacache.internal.reflect;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Forwards a whole interface but for a method or two. Flink's and Flink CDC's interfaces gain
 * methods with each release, so a class compiled against one release would drop them, or fail to
 * link, on another.
 */
public final class Forwarding {
  /** Stands between a caller and the target. */
  public interface Interceptor {
    /** Returns the method's result. {@code call} runs it on the target. */
    @Nullable Object intercept(String method, Object[] arguments, Callable<@Nullable Object> call)
        throws Exception;
  }

  private static final Object[] NO_ARGUMENTS = {};

  private Forwarding() {}

  /** Returns the target with another result for one getter. */
  public static <T> T allBut(Class<T> type, T target, String getter, Callable<?> replacement) {
    return to(
        type,
        target,
        (method, arguments, call) ->
            method.equals(getter) && arguments.length == 0 ? replacement.call() : call.call());
  }

  /** Returns the target behind an interceptor. */
  public static <T> T to(Class<T> type, Object target, Interceptor interceptor) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(), new Class<?>[] {type}, new Handler(target, interceptor)));
  }

  /** Returns what is behind any number of interceptors. */
  public static Object targetOf(Object object) {
    InvocationHandler handler =
        Proxy.isProxyClass(object.getClass()) ? Proxy.getInvocationHandler(object) : null;
    return handler instanceof Handler ? targetOf(((Handler) handler).target) : object;
  }

  private static final class Handler implements InvocationHandler {
    final Object target;
    private final Interceptor interceptor;

    Handler(Object target, Interceptor interceptor) {
      this.target = target;
      this.interceptor = interceptor;
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
        throws Exception {
      Object[] given = arguments == null ? NO_ARGUMENTS : arguments;
      if (method.getName().equals("equals") && method.getDeclaringClass() == Object.class) {
        return proxy == given[0];
      }
      return interceptor.intercept(
          method.getName(), given, () -> Forwarding.invoke(method, target, arguments));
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
