package io.schemacache.internal.log;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;

/**
 * The one way to the split readers of a source reader. They make Debezium's readers late, and again
 * for every chunk and added table, so a hook runs before each fetch, on the fetcher's thread.
 */
public final class SplitReaderAccess {
  /** Gets the connector's own split reader. A hook that has thrown is not called again. */
  public interface Hook {
    void beforeFetch(Object splitReader) throws ReflectiveOperationException;

    /** Takes what the other method threw, which never reaches the connector. */
    void failed(Throwable failure);
  }

  private static final String FACTORY = "splitReaderFactory";

  private SplitReaderAccess() {}

  /** Adds a hook to a reader that has not started. */
  public static void add(SourceReader<?, ?> reader, Hook hook) throws ReflectiveOperationException {
    Object manager = Fields.read(reader, "splitFetcherManager", Object.class);
    Supplier<?> current = Fields.read(manager, FACTORY, Supplier.class);
    Hooked hooked = current instanceof Hooked ? (Hooked) current : new Hooked(current);
    Fields.write(manager, FACTORY, hooked);
    hooked.hooks.add(hook);
  }

  /** Has a reader that has no hooks yet use a replacement of each split reader that it makes. */
  public static void replace(SourceReader<?, ?> reader, UnaryOperator<Object> replacement)
      throws ReflectiveOperationException {
    Object manager = Fields.read(reader, "splitFetcherManager", Object.class);
    Supplier<?> stock = Fields.read(manager, FACTORY, Supplier.class);
    Fields.write(manager, FACTORY, (Supplier<?>) () -> replacement.apply(stock.get()));
  }

  private static final class Hooked implements Supplier<Object> {
    final List<Hook> hooks = new CopyOnWriteArrayList<>();
    private final Supplier<?> stock;

    Hooked(Supplier<?> stock) {
      this.stock = stock;
    }

    @Override
    public Object get() {
      Object splitReader = stock.get();
      return Forwarding.to(SplitReader.class, splitReader)
          .on(
              "fetch",
              (arguments, call) -> {
                runHooks(Forwarding.targetOf(splitReader));
                return call.call();
              })
          .build();
    }

    @SuppressWarnings("ModifyCollectionInEnhancedForLoop") // The list is copied on write.
    private void runHooks(Object splitReader) {
      for (Hook hook : hooks) {
        try {
          hook.beforeFetch(splitReader);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
          hooks.remove(hook);
          hook.failed(e);
        }
      }
    }
  }
}
