package io.schemacache.pipeline;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.pipeline.stage.SinkPart;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/**
 * Stock's sink as the composer sees it, with a step before its writer. That step is our way into
 * the job's graph. The cluster gets stock's sink itself.
 */
final class SinkProxy implements InvocationHandler {
  /** Java's serialization calls a proxy's method of this name, if an interface declares it. */
  public interface Replaced {
    Object writeReplace();
  }

  private static final String TOPOLOGIES = "org.apache.flink.streaming.api.connector.sink2.";
  private static final String SINKS = "org.apache.flink.api.connector.sink2.";
  private static final String PRE_WRITE = "addPreWriteTopology";

  /** The interfaces by which a composer chooses a sink's operators. No Flink has them all. */
  private static final List<String> ASKED_FOR =
      Arrays.asList(
          SINKS + "Sink",
          SINKS + "TwoPhaseCommittingSink",
          SINKS + "SupportsCommitter",
          TOPOLOGIES + "WithPreWriteTopology",
          TOPOLOGIES + "SupportsPreWriteTopology",
          TOPOLOGIES + "WithPreCommitTopology",
          TOPOLOGIES + "SupportsPreCommitTopology",
          TOPOLOGIES + "WithPostCommitTopology",
          TOPOLOGIES + "SupportsPostCommitTopology");

  private final Sink<Event> stock;
  private final JobEditor editor;
  private final List<SinkPart> parts;

  private SinkProxy(Sink<Event> stock, JobEditor editor, List<SinkPart> parts) {
    this.stock = stock;
    this.editor = editor;
    this.parts = parts;
  }

  @SuppressWarnings("unchecked")
  static Sink<Event> of(Sink<Event> stock, JobEditor editor, List<SinkPart> parts) {
    ClassLoader loader = SinkProxy.class.getClassLoader();
    List<Class<?>> faces = new ArrayList<>(Collections.singleton(Replaced.class));
    for (String name : ASKED_FOR) {
      try {
        Class<?> face = Class.forName(name, false, loader);
        if (face.isInstance(stock) || name.endsWith("PreWriteTopology")) {
          faces.add(face);
        }
      } catch (ClassNotFoundException e) {
        // Then this release's composer does not ask for it.
      }
    }
    return (Sink<Event>)
        Proxy.newProxyInstance(
            loader, faces.toArray(new Class<?>[0]), new SinkProxy(stock, editor, parts));
  }

  @Override
  @SuppressWarnings("unchecked")
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws ReflectiveOperationException {
    if (method.getDeclaringClass() == Replaced.class) {
      return stock;
    } else if (!method.getName().equals(PRE_WRITE)) {
      return Forwarding.invoke(method, stock, arguments);
    }
    DataStream<Event> stream = (DataStream<Event>) requireNonNull(arguments)[0];
    String remarks = editor.edit(stream);
    for (Method own : stock.getClass().getMethods()) {
      if (own.getName().equals(PRE_WRITE)) {
        stream = (DataStream<Event>) requireNonNull(Forwarding.invoke(own, stock, stream));
      }
    }
    return StartingWriterFactory.after(stream, parts, remarks);
  }
}
