package io.schemacache.testkit;

import io.schemacache.internal.reflect.Forwarding;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.function.FunctionWithException;

/**
 * Holds a source's reader between two of its batches, where Flink can take a checkpoint. Debezium's
 * threads go on meanwhile. Tasks run in this JVM, and find their steering by name.
 */
public final class Steering {
  private static final Map<String, Steering> BY_NAME = new ConcurrentHashMap<>();

  private final String name = UUID.randomUUID().toString();
  private volatile Predicate<SourceReader<?, ?>> holds = reader -> false;
  private volatile boolean held;
  private volatile SplitEnumeratorContext<?> coordinator;

  /** What the reader has been given since its job was started or restored. */
  public final AtomicInteger splits = new AtomicInteger();

  /** How many readers have been made. */
  final AtomicInteger readers = new AtomicInteger();

  public final AtomicInteger completedCheckpoints = new AtomicInteger();

  /** Whether a new reader asks for splits. */
  public volatile boolean startsReader = true;

  /** Gets each new enumerator before it starts, and returns the one to use. */
  public volatile FunctionWithException<SplitEnumerator<?, ?>, SplitEnumerator<?, ?>, Exception>
      onEnumerator = enumerator -> enumerator;

  public Steering() {
    BY_NAME.put(name, this);
  }

  /** Returns the steering of a name, for code that is shipped with the job. */
  public static Steering named(String name) {
    return BY_NAME.get(name);
  }

  public String name() {
    return name;
  }

  /** Holds the reader from the first time that a condition is true, until the next call. */
  public void holdWhen(Predicate<SourceReader<?, ?>> condition) {
    holds = condition;
    held = false;
  }

  public void release() {
    holdWhen(reader -> false);
  }

  /** Reaches a reader that is idle, too. */
  void failFirstReader() {
    coordinator.sendEventToSourceReader(0, new Failure());
  }

  private record Failure() implements SourceEvent {}

  public boolean isHeld() {
    return held;
  }

  @SuppressWarnings("unchecked")
  public Source<Event, ?, ?> around(Source<Event, ?, ?> source) {
    splits.set(0);
    completedCheckpoints.set(0);
    return (Source<Event, ?, ?>)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Source.class, ResultTypeQueryable.class},
            new Steered(name, source));
  }

  private record Steered(String name, Source<Event, ?, ?> source)
      implements InvocationHandler, Serializable {
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
      Object result = Forwarding.invoke(method, source, arguments);
      if (result instanceof SplitEnumerator<?, ?> enumerator) {
        named(name).coordinator = (SplitEnumeratorContext<?>) arguments[0];
        return named(name).onEnumerator.apply(enumerator);
      }
      return result instanceof SourceReader<?, ?> reader ? named(name).steer(reader) : result;
    }
  }

  private SourceReader<?, ?> steer(SourceReader<?, ?> reader) {
    readers.incrementAndGet();
    return Forwarding.to(SourceReader.class, reader)
        .on(
            "pollNext",
            (arguments, call) -> {
              if (!held && !holds.test(reader)) {
                return call.call();
              }
              held = true;
              Thread.sleep(5);
              return InputStatus.MORE_AVAILABLE;
            })
        .on("start", (arguments, call) -> startsReader ? call.call() : null)
        .on(
            "handleSourceEvents",
            (arguments, call) -> {
              if (arguments[0] instanceof Failure) {
                throw new IllegalStateException("A failure that the test asked for");
              }
              return call.call();
            })
        .on(
            "addSplits",
            (arguments, call) -> {
              call.call();
              splits.addAndGet(((List<?>) arguments[0]).size());
              return null;
            })
        .on(
            "notifyCheckpointComplete",
            (arguments, call) -> {
              call.call();
              completedCheckpoints.incrementAndGet();
              return null;
            })
        .build();
  }
}
