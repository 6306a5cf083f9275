package io.schemacache.postgres;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.runtime.Options;
import io.schemacache.internal.source.ReaderAdditions;
import io.schemacache.internal.source.SourceWrapper;
import io.schemacache.internal.source.yaml.YamlOptions;
import io.schemacache.postgres.fix.PatternCharacters;
import io.schemacache.postgres.fix.ResumedSplitting;
import io.schemacache.postgres.fix.ServerCheck;
import java.sql.SQLException;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * A {@code PostgresIncrementalSource<Event>} whose readers decorate their deserializer, as {@link
 * CachingDeserializer} does, and publish its metrics. It also reads each table's schema alone,
 * where stock reads all for each, plans the reading of {@code pgoutput}, and fixes the ways in
 * which the stock source loses rows.
 *
 * <pre>{@code
 * env.fromSource(CachingSource.wrap(source), WatermarkStrategy.noWatermarks(), "postgres");
 * }</pre>
 *
 * <p>Splits, state, event type and serializers are the stock source's, so savepoints restore in
 * both directions. For other settings than the defaults, build the source with a {@link
 * CachingDeserializer} that has them.
 *
 * @param <S> the stock source's split
 * @param <C> the stock source's enumerator state
 */
public final class CachingSource<S extends SourceSplit, C> extends SourceWrapper<S, C> {
  private static final long serialVersionUID = 1L;

  /** A YAML source's {@code tables.exclude}. */
  private final @Nullable String exclusions;

  private CachingSource(
      Source<Event, S, C> delegate, Options options, @Nullable String exclusions) {
    super(delegate, options);
    this.exclusions = exclusions;
  }

  /**
   * Wraps a source. One that is wrapped already is returned as it is.
   *
   * @throws IllegalStateException if this is the wrong Schema Cache jar for the class path
   */
  public static <S extends SourceSplit, C> CachingSource<S, C> wrap(Source<Event, S, C> source) {
    requireNonNull(source, "source must not be null");
    Postgres.requireMatchingJar();
    return source instanceof CachingSource
        ? (CachingSource<S, C>) source
        : new CachingSource<>(source, Options.DEFAULTS, null);
  }

  static SourceWrapper<?, ?> of(Source<Event, ?, ?> source, YamlOptions options) {
    CachingSource<?, ?> wrapper =
        new CachingSource<>(source, options.ours, options.stock.toMap().get("tables.exclude"));
    if (wrapper.isFixed()) {
      new Fixes().turnOn(PatternCharacters.NAME, () -> PatternCharacters.quoteTableList(source));
    }
    return wrapper;
  }

  @Override
  protected Connector connector() {
    return Connector.named(Postgres.TYPE);
  }

  @Override
  protected ReaderAdditions additions(MetricGroup metrics) {
    return new PostgresAdditions(delegate, options, exclusions).register(metrics);
  }

  @Override
  protected void beforeEnumerator(@Nullable C restored, Fixes fixes) {
    new PostgresAdditions(delegate, options, exclusions);
    ResumedSplitting splitting = fixes.turnOn(ResumedSplitting.NAME, ResumedSplitting::new);
    if (splitting != null && restored != null) {
      splitting.amend(restored);
    }
  }

  @Override
  protected void checkServer() throws SQLException {
    ServerCheck.run(delegate, exclusions);
  }
}
