package io.schemacache.pipeline.paimon;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.runtime.Metrics;
import io.schemacache.pipeline.stage.PipelineFix;
import io.schemacache.pipeline.stage.SinkPart;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has Paimon's serializer keep a timestamp that the JVM's zone skips. Up to 3.6.0 it goes through
 * {@link java.sql.Timestamp}, which moves it. A column of a key or a partition is left alone, since
 * stock has chosen the row's bucket by the moved value.
 */
public final class PaimonTimes implements InvocationHandler, SinkPart {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(PaimonTimes.class);
  private static final String TABLES = "schemaMaps";

  @SuppressWarnings("serial") // Its sink is serializable.
  private final Object stock;

  private transient @Nullable Slot<Event> innerEvent;

  private PaimonTimes(Object stock) throws ReflectiveOperationException {
    Fields.topmost(stock.getClass(), TABLES);
    this.stock = stock;
  }

  public static SinkPart install(Sink<Event> sink) throws ReflectiveOperationException {
    PaimonTimes ours = new PaimonTimes(Fields.read(sink, "serializer", Object.class));
    Class<?> type = ours.stock.getClass();
    Fields.write(
        sink,
        "serializer",
        Proxy.newProxyInstance(type.getClassLoader(), type.getInterfaces(), ours));
    return ours;
  }

  @Override
  public void start(MetricGroup metrics, String remarks) {
    Fixes fixes = new Fixes();
    fixes.turnOn(
        PipelineFix.SINK_TIMES,
        () -> {
          timestamps();
          innerEvent =
              new Slot<>(
                  load(
                      "org.apache.flink.cdc.connectors.paimon.sink.v2.bucket.BucketWrapperChangeEvent"),
                  "innerEvent");
          return this;
        });
    LOG.info(
        "Schema Cache leaves Paimon's rows to stock's code. {}{}{}",
        remarks,
        fixes.describe(),
        Metrics.signature(metrics));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws ReflectiveOperationException {
    Object result = Forwarding.invoke(method, stock, arguments);
    if (innerEvent != null && method.getName().equals("serialize")) {
      Object given = requireNonNull(arguments)[0];
      Object event =
          given instanceof SchemaChangeEvent || given instanceof DataChangeEvent
              ? given
              : innerEvent.get(given);
      if (event instanceof SchemaChangeEvent) {
        mend(
            requireNonNull(
                Fields.read(stock, TABLES, Map.class).get(((SchemaChangeEvent) event).tableId())));
      }
    }
    return result;
  }

  @SuppressWarnings("unchecked")
  private void mend(Object table) throws ReflectiveOperationException {
    Schema schema = Fields.read(table, "schema", Schema.class);
    List<RecordData.FieldGetter> getters = Fields.read(table, "fieldGetters", List.class);
    Method timestamps = timestamps();
    for (int i = 0; i < getters.size(); i++) {
      Column column = schema.getColumns().get(i);
      if (column.getType().is(DataTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE)
          && !schema.primaryKeys().contains(column.getName())
          && !schema.partitionKeys().contains(column.getName())) {
        RecordData.FieldGetter stored =
            RecordData.createFieldGetter(column.getType().nullable(), i);
        getters.set(
            i,
            row -> {
              TimestampData time = (TimestampData) stored.getFieldOrNull(row);
              return time == null
                  ? null
                  : Forwarding.invoke(
                      timestamps, this, time.getMillisecond(), time.getNanoOfMillisecond());
            });
      }
    }
  }

  private Method timestamps() throws ReflectiveOperationException {
    return load("org.apache.paimon.data.Timestamp")
        .getMethod("fromEpochMillis", long.class, int.class);
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, stock.getClass().getClassLoader());
  }
}
