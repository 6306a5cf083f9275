package io.schemacache.pipeline.stage;

import io.schemacache.CacheStats;
import io.schemacache.internal.plan.Plan;
import io.schemacache.internal.plan.PlanRunner;
import io.schemacache.internal.plan.StageMetrics;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Metrics;
import io.schemacache.internal.runtime.Subtask;
import org.apache.flink.metrics.MetricGroup;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A runner of plans with metrics and a start-up line of its own. */
public abstract class PipelineStage<I, P extends Plan, R> extends PlanRunner<I, P, R> {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineStage.class);

  private final String name;
  private final TablePlans<?> store;

  /** Takes the stage's name in messages, such as {@code transform}. */
  protected PipelineStage(CacheOptions options, String name, TablePlans<?> store) {
    super(new Subtask(options), name);
    this.name = name;
    this.store = store;
  }

  /** Publishes the metrics, and logs the start-up line. */
  public final void open(MetricGroup metrics, String remarks) {
    StageMetrics.register(metrics, subtask().counters, this);
    start(remarks + Metrics.signature(metrics));
  }

  @Override
  public final void start(String remarks) {
    LOG.info(
        "Schema Cache's {} plans are on (verifyEvery={}). {}",
        name,
        subtask().options.verifyEvery(),
        remarks);
  }

  @Override
  public final CacheStats storedPlans() {
    return store.stored();
  }
}
