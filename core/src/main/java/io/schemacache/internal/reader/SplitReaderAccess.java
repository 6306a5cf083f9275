package io.schemacache.internal.reader;

import io.schemacache.internal.Fields;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.jspecify.annotations.Nullable;

/**
 * The one way to the split readers of a source reader. They make Debezium's readers late, and again
 * for every chunk and added table, so a hook runs around each fetch, on the fetcher's thread.
 */
public final class SplitReaderAccess {
  /** Gets the connector's own split reader. A hook that has thrown is not called again. */
  public interface Hook {
    default void beforeFetch(Object splitReader) throws ReflectiveOperationException {}

    default void afterFetch(Object splitReader) throws ReflectiveOperationException {}

    /** Takes what one of the other methods threw, which never reaches the connector. */
    void failed(Throwable failure);
  }

  private SplitReaderAccess() {}

  /** Adds a hook to a reader that has not started. */
  public static void add(SourceReader<?, ?> reader, Hook hook) throws ReflectiveOperationException {
    Object manager = Fields.read(reader, "splitFetcherManager", Object.class);
    Supplier<?> current = Fields.read(manager, "splitReaderFactory", Supplier.class);
    Hooked hooked = current instanceof Hooked ? (Hooked) current : new Hooked(current);
    Fields.topmost(manager.getClass(), "splitReaderFactory").set(manager, hooked);
    hooked.hooks.add(hook);
  }

  private static final class Hooked implements Supplier<Object> {
    final List<Hook> hooks = new CopyOnWriteArrayList<>();
    private final Supplier<?> stock;
    private final Class<?> type = SplitReader.class;

    Hooked(Supplier<?> stock) {
      this.stock = stock;
    }

    @Override
    public Object get() {
      Object splitReader = stock.get();
      return Proxy.newProxyInstance(
          type.getClassLoader(),
          new Class<?>[] {type},
          (proxy, method, arguments) -> call(splitReader, method, arguments));
    }

    private @Nullable Object call(Object splitReader, Method method, Object[] arguments)
        throws Throwable {
      boolean fetches = method.getName().equals("fetch");
      if (fetches) {
        runHooks(splitReader, true);
      }
      Object result;
      try {
        result = method.invoke(splitReader, arguments);
      } catch (InvocationTargetException e) {
        throw e.getTargetException();
      }
      if (fetches) {
        runHooks(splitReader, false);
      }
      return result;
    }

    @SuppressWarnings("ModifyCollectionInEnhancedForLoop") // The list is copied on write.
    private void runHooks(Object splitReader, boolean before) {
      for (Hook hook : hooks) {
        try {
          if (before) {
            hook.beforeFetch(splitReader);
          } else {
            hook.afterFetch(splitReader);
          }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
          hooks.remove(hook);
          hook.failed(e);
        }
      }
    }
  }
}
