package io.schemacache.mysql.binlog;

import io.schemacache.internal.Fields;
import io.schemacache.internal.reader.SplitReaderAccess;
import java.lang.ref.WeakReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one way to the binlog reader inside a MySQL source reader. That is made late, and again after
 * a table is added, so it is looked for after every fetch, on the fetcher's thread.
 */
final class ConnectorAccess implements SplitReaderAccess.Hook {
  private final Consumer<Object> onContext;
  private final Consumer<Throwable> onFailure;
  private java.lang.reflect.@Nullable Field slot;

  /** Weak, so that a closed reader's queue and schemas are not kept. */
  private WeakReference<Object> seen = new WeakReference<>(null);

  /** Passes each binlog reader's {@code StatefulTaskContext} to {@code onContext}, once. */
  ConnectorAccess(Consumer<Object> onContext, Consumer<Throwable> onFailure) {
    this.onContext = onContext;
    this.onFailure = onFailure;
  }

  @Override
  public void failed(Throwable failure) {
    onFailure.accept(failure);
  }

  @Override
  public void afterFetch(Object splitReader) throws ReflectiveOperationException {
    if (slot == null) {
      slot = Fields.topmost(splitReader.getClass(), "reusedBinlogReader");
    }
    Object binlogReader = slot.get(splitReader);
    if (binlogReader != null && binlogReader != seen.get()) {
      seen = new WeakReference<>(binlogReader);
      onContext.accept(Fields.read(binlogReader, "statefulTaskContext", Object.class));
    }
  }
}
