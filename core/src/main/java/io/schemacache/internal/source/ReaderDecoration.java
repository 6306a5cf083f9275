package io.schemacache.internal.source;

import io.schemacache.internal.declared.DeclaredDeserializer;
import io.schemacache.internal.declared.DeclaringReader;
import io.schemacache.internal.declared.PipelineConnector;
import io.schemacache.internal.output.event.Decorator;
import io.schemacache.internal.output.event.FastPath;
import io.schemacache.internal.output.event.ForwardingDeserializer;
import io.schemacache.internal.output.json.PlannedJson;
import io.schemacache.internal.output.rowdata.PlannedRowData;
import io.schemacache.internal.plan.Stage;
import io.schemacache.internal.plan.StageMetrics;
import io.schemacache.internal.reflect.DeserializerAccess;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reread.RereadingReader;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.runtime.Metrics;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.internal.source.RecordUse.Destination;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.JsonDebeziumDeserializationSchema;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.table.RowDataDebeziumDeserializeSchema;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The output stage of one reader: a decorator around a deserializer of Flink CDC's events, or our
 * plans in place of stock's for JSON or SQL. Any other deserializer stays as it is.
 */
public final class ReaderDecoration {
  private static final Logger LOG = LoggerFactory.getLogger(SourceWrapper.class);

  private final Subtask subtask;
  private Destination maker = Destination.USER;
  private @Nullable Stage output;
  private @Nullable FastPath fastPath;
  private @Nullable Throwable failure;
  private String deserializerClass = "";
  private boolean extendsOfficial;

  /** Installs a decorator in a reader that has not started. One that is there already stays. */
  ReaderDecoration(SourceReader<?, ?> reader, Subtask subtask, Connector connector) {
    this.subtask = subtask;
    try {
      DeserializerAccess access = new DeserializerAccess(reader);
      Object stock = access.deserializer();
      deserializerClass = stock.getClass().getName();
      if (stock.getClass() == JsonDebeziumDeserializationSchema.class) {
        install(
            access,
            new PlannedJson((JsonDebeziumDeserializationSchema) stock, subtask),
            Destination.JSON);
      } else if (subtask.options.isSql()) {
        maker = Destination.SQL;
        install(
            access, new PlannedRowData((RowDataDebeziumDeserializeSchema) stock, subtask), maker);
      } else if (stock instanceof DebeziumEventDeserializationSchema) {
        Class<?> own =
            ForwardingDeserializer.behind((DebeziumEventDeserializationSchema) stock).getClass();
        maker =
            own.getName().equals(connector.deserializer())
                ? Destination.PIPELINE
                : Destination.OTHER_EVENTS;
        extendsOfficial = connector.isDeserializerOrSubclass(own.getSuperclass());
        Decorator decorator =
            stock instanceof Decorator
                ? (Decorator) stock
                : Decorator.within(subtask, (DebeziumEventDeserializationSchema) stock);
        // This comes first, while a failure to link still leaves the reader as it was.
        FastPath made = FastPath.of(decorator);
        access.replaceDeserializer(decorator);
        fastPath = made;
        output = made;
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      failure = e;
    }
  }

  private void install(DeserializerAccess access, Stage planned, Destination kind)
      throws ReflectiveOperationException {
    access.replaceDeserializer(planned);
    output = planned;
    maker = kind;
  }

  /** Returns a decorator's subtask if the source was built with one, and otherwise a new one. */
  static Subtask subtaskOf(Object source, CacheOptions options) {
    try {
      Object deserializer = Fields.read(source, "deserializationSchema", Object.class);
      if (deserializer instanceof Decorator) {
        return FastPath.of((Decorator) deserializer).subtask();
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      LOG.debug(
          "The source has no decorator that can run", e); // Its reader's start-up line says so.
    }
    return new Subtask(options);
  }

  /** Says that a reader is left as stock made it, and registers its metrics, which stay at 0. */
  static void switchedOff(Subtask subtask, MetricGroup metrics) {
    LOG.info(
        "Schema Cache fast path is off: schema-cache.enabled is false.{}",
        Metrics.signature(metrics));
    StageMetrics.register(metrics, subtask.counters, null);
  }

  RecordUse recordUse() {
    if (output instanceof PlannedRowData) {
      PlannedRowData table = (PlannedRowData) output;
      return new RecordUse(maker, table.columnNames(), table.givesOldImages);
    }
    return new RecordUse(maker, Collections.emptyList(), maker == Destination.PIPELINE);
  }

  /**
   * Whether the deserializer extends the pipeline connector's, and so may write rows in its own
   * way.
   */
  boolean extendsOfficial() {
    return extendsOfficial;
  }

  /** Has the rows follow the tables' declarations. Returns the reader that Flink is to use. */
  <T, S extends SourceSplit> SourceReader<T, S> declaring(
      SourceReader<T, S> reader,
      PipelineConnector pipeline,
      RecordUse use,
      @Nullable RereadingReader<S> rereading)
      throws ReflectiveOperationException {
    DeserializerAccess access = new DeserializerAccess(Forwarding.targetOf(reader));
    DeclaredDeserializer declared =
        new DeclaredDeserializer(
            ForwardingDeserializer.behind(
                (DebeziumEventDeserializationSchema) access.deserializer()),
            fastPath,
            pipeline,
            pipeline.rules(subtask.options),
            use.reshapings,
            use.tableNotes);
    SourceReader<T, S> declaring = DeclaringReader.around(reader, declared.tables, pipeline);
    access.replaceDeserializer(declared);
    if (rereading != null) {
      rereading.declareIn(declared.tables, pipeline);
    }
    return declaring;
  }

  /** Whether a source has the pipeline connector's own deserializer. */
  static boolean declaresTables(Object source, Connector connector)
      throws ReflectiveOperationException {
    return Fields.read(source, "deserializationSchema", Object.class)
        .getClass()
        .getName()
        .equals(connector.deserializer());
  }

  /** Logs the start-up line, with the other stages' sentences, and registers the metrics. */
  void start(List<String> sentences, MetricGroup metrics) {
    String remarks = " " + String.join(" ", sentences) + Metrics.signature(metrics);
    if (output != null) {
      output.start(remarks);
    } else if (failure != null) {
      LOG.warn(
          "Schema Cache fast path is off: this reader has no place for the decorator, so it converts rows as stock does ({}).{}",
          failure.toString(),
          remarks);
    } else {
      LOG.info(
          "Schema Cache fast path is off: {} converts the rows itself.{}",
          deserializerClass,
          remarks);
    }
    StageMetrics.register(metrics, subtask.counters, output);
  }

  /** Returns the state of the decorator in a reader, if it has one. */
  public static Optional<FastPath> fastPathIn(SourceReader<?, ?> reader)
      throws ReflectiveOperationException {
    Object current = new DeserializerAccess(Forwarding.targetOf(reader)).deserializer();
    if (current instanceof DeclaredDeserializer) {
      return Optional.ofNullable(((DeclaredDeserializer) current).fastPath);
    }
    return current instanceof Decorator
        ? Optional.of(FastPath.of((Decorator) current))
        : Optional.empty();
  }

  /** Returns the columns of each table of a reader that stock would declare or write otherwise. */
  public static Map<TableId, Set<String>> correctedColumnsIn(SourceReader<?, ?> reader)
      throws ReflectiveOperationException {
    Object current = new DeserializerAccess(Forwarding.targetOf(reader)).deserializer();
    return current instanceof DeclaredDeserializer
        ? ((DeclaredDeserializer) current).tables.correctedColumns()
        : Collections.emptyMap();
  }
}
