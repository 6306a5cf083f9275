package io.schemacache.mysql.binlog;

import io.schemacache.internal.Fields;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.jspecify.annotations.Nullable;

/**
 * The one way to the binlog reader inside a MySQL source reader. That is made late, and again after
 * a table is added, so it is looked for after every fetch, on the fetcher's thread.
 */
final class ConnectorAccess implements InvocationHandler {
  private static final String READER =
      "org.apache.flink.cdc.connectors.mysql.source.reader.MySqlSourceReader";

  private final Object splitReader;
  private final Consumer<Object> onContext;
  private final Consumer<Throwable> onFailure;
  private java.lang.reflect.@Nullable Field slot;

  /** Weak, so that a closed reader's queue and schemas are not kept. */
  private WeakReference<Object> seen = new WeakReference<>(null);

  private ConnectorAccess(
      Object splitReader, Consumer<Object> onContext, Consumer<Throwable> onFailure) {
    this.splitReader = splitReader;
    this.onContext = onContext;
    this.onFailure = onFailure;
  }

  static boolean isMySql(SourceReader<?, ?> reader) {
    Class<?> type = reader.getClass();
    while (type != null && !type.getName().equals(READER)) {
      type = type.getSuperclass();
    }
    return type != null;
  }

  /** Passes each binlog reader's {@code StatefulTaskContext} to {@code onContext}, once. */
  static void watchBinlogReaders(
      SourceReader<?, ?> reader, Consumer<Object> onContext, Consumer<Throwable> onFailure)
      throws ReflectiveOperationException {
    Object manager = Fields.read(reader, "splitFetcherManager", Object.class);
    Supplier<?> stock = Fields.read(manager, "splitReaderFactory", Supplier.class);
    Class<?>[] interfaces = {SplitReader.class};
    Supplier<?> watching =
        () ->
            Proxy.newProxyInstance(
                SplitReader.class.getClassLoader(),
                interfaces,
                new ConnectorAccess(stock.get(), onContext, onFailure));
    Fields.topmost(manager.getClass(), "splitReaderFactory").set(manager, watching);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    Object result;
    try {
      result = method.invoke(splitReader, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
    if (method.getName().equals("fetch")) {
      look();
    }
    return result;
  }

  private void look() {
    try {
      if (slot == null) {
        slot = Fields.topmost(splitReader.getClass(), "reusedBinlogReader");
      }
      Object binlogReader = slot.get(splitReader);
      if (binlogReader != null && binlogReader != seen.get()) {
        seen = new WeakReference<>(binlogReader);
        onContext.accept(Fields.read(binlogReader, "statefulTaskContext", Object.class));
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      onFailure.accept(e);
    }
  }
}
