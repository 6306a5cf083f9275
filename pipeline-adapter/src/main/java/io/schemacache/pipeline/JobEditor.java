package io.schemacache.pipeline;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.source.yaml.JobJars;
import io.schemacache.pipeline.transform.PlannedPreTransform;
import io.schemacache.pipeline.transform.PlannedSchemaOperator;
import io.schemacache.pipeline.transform.PlannedTransform;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.factories.DataSinkFactory;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.jspecify.annotations.Nullable;

/**
 * Changes a job once all that precedes its sink exists. It only swaps operators: adding, removing
 * or chaining one would change their ids, which savepoints hold.
 */
final class JobEditor {
  private static final String OPERATORS = "org.apache.flink.cdc.runtime.operators.";

  private final DataSinkFactory stockFactory;
  private final CacheOptions options;

  /**
   * Whether the user has chosen a behaviour under which, by Flink CDC's manual, values may be lost.
   */
  private final boolean toleratesLosses;

  JobEditor(
      DataSinkFactory stockFactory,
      CacheOptions options,
      org.apache.flink.cdc.common.configuration.Configuration pipeline) {
    this.stockFactory = stockFactory;
    this.options = options;
    this.toleratesLosses =
        pipeline
            .toMap()
            .getOrDefault("schema.change.behavior", "")
            .trim()
            .matches("(?i)ignore|try_evolve");
  }

  /** Takes the stream into the sink. Returns the sentences for the sink's start-up line. */
  String edit(DataStream<Event> stream) throws ReflectiveOperationException {
    Configuration job =
        Fields.read(stream.getExecutionEnvironment(), "configuration", Configuration.class);
    JobJars.add(job, stockFactory);
    boolean plansOperators = options.enabled() && hasKnownOperators();
    for (Transformation<?> step : stream.getTransformation().getTransitivePredecessors()) {
      if (step instanceof SourceTransformation) {
        addConnectorOf(((SourceTransformation<?, ?, ?>) step).getSource(), job);
      } else if (plansOperators && step instanceof OneInputTransformation) {
        wrap(((OneInputTransformation<?, ?>) step).getOperatorFactory());
      }
    }
    if (options.enabled() && !job.contains(PipelineOptions.OBJECT_REUSE)) {
      // No operator of a pipeline changes a row, so none needs a copy of its own.
      stream.getExecutionConfig().enableObjectReuse();
    }
    return plansOperators
        ? ""
        : "The transform and the schema operator are stock's, with their faults: ours need Flink CDC 3.5. ";
  }

  private static boolean hasKnownOperators() {
    return Event.class.getResource("/org/apache/flink/cdc/common/data/DateData.class") != null;
  }

  /**
   * A source of ours wraps the official connector's. Each adapter's jar has its own copy of that
   * class.
   */
  private static void addConnectorOf(Object source, Configuration job)
      throws ReflectiveOperationException {
    if (source.getClass().getName().startsWith("io.schemacache.")) {
      for (Class<?> type = source.getClass(); type != null; type = type.getSuperclass()) {
        if (type.getSimpleName().equals("SourceWrapper")) {
          JobJars.add(job, Fields.read(source, "delegate", Object.class));
        }
      }
    }
  }

  private void wrap(StreamOperatorFactory<?> factory) throws ReflectiveOperationException {
    Object ours =
        factory instanceof SimpleOperatorFactory
            ? around(((SimpleOperatorFactory<?>) factory).getOperator())
            : null;
    if (ours != null) {
      ChainingStrategy chaining = factory.getChainingStrategy();
      Fields.write(factory, "operator", ours);
      factory.setChainingStrategy(chaining);
    }
  }

  private @Nullable Object around(StreamOperator<?> stock) {
    switch (stock.getClass().getName().replace(OPERATORS, "")) {
      case "transform.PreTransformOperator":
        return new PlannedPreTransform(stock, options);
      case "transform.PostTransformOperator":
        return new PlannedTransform(stock, options);
      case "schema.regular.SchemaOperator":
      case "schema.regular.BatchSchemaOperator":
      case "schema.distributed.SchemaOperator":
        return new PlannedSchemaOperator<>(stock, options, toleratesLosses);
      default:
        return null;
    }
  }
}
