package io.schemacache.postgres;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.declared.PipelineConnector;
import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.reread.Rereadable;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.internal.source.ParsedOptions;
import io.schemacache.internal.source.ReaderAdditions;
import io.schemacache.internal.source.SourceWrapper;
import io.schemacache.postgres.fix.PostgresFix;
import io.schemacache.postgres.fix.chunk.ResumedSplitting;
import io.schemacache.postgres.fix.table.PatternCharacters;
import io.schemacache.postgres.fix.table.PostgresPipelineConnector;
import io.schemacache.postgres.fix.table.ServerCheck;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * A {@code PostgresIncrementalSource} that reads each table's schema alone, plans the reading of
 * {@code pgoutput}, and fixes the ways in which the stock source loses rows. If its deserializer
 * makes Flink CDC's events, each reader also decorates that, as {@link CachingDeserializer} does.
 * Flink CDC's JSON deserializer is replaced by plans that give its text.
 *
 * <pre>{@code
 * env.fromSource(CachingSource.wrap(source), WatermarkStrategy.noWatermarks(), "postgres");
 * }</pre>
 *
 * <p>Splits, state, event type and serializers are the stock source's, so savepoints restore in
 * both directions.
 *
 * @param <T> what the source emits
 * @param <S> the stock source's split
 * @param <C> the stock source's enumerator state
 */
public final class CachingSource<T, S extends SourceSplit, C> extends SourceWrapper<T, S, C> {
  private static final long serialVersionUID = 1L;

  private CachingSource(Source<T, S, C> delegate, CacheOptions options) {
    super(delegate, options);
  }

  /**
   * Wraps a source. One that is wrapped already is returned as it is.
   *
   * @throws IllegalStateException if this is the wrong Schema Cache jar for the class path
   */
  public static <T, S extends SourceSplit, C> CachingSource<T, S, C> wrap(Source<T, S, C> source) {
    requireNonNull(source, "source must not be null");
    Postgres.requireMatchingJar();
    return source instanceof CachingSource
        ? (CachingSource<T, S, C>) source
        : new CachingSource<>(source, CacheOptions.DEFAULTS);
  }

  /**
   * Wraps a source, with the {@code schema-cache.*} options that a YAML source takes. A source that
   * was built with a {@link CachingDeserializer} keeps that one's settings.
   *
   * @throws IllegalArgumentException if an option is unknown, or has a bad value
   * @throws IllegalStateException if this is the wrong Schema Cache jar for the class path
   */
  public static <T, S extends SourceSplit, C> CachingSource<T, S, C> wrap(
      Source<T, S, C> source, Map<String, String> options) {
    CachingSource<T, S, C> wrapped = wrap(source);
    return new CachingSource<>(
        wrapped.delegate, ParsedOptions.onlyOurs(options, wrapped.connector()));
  }

  static <T> SourceWrapper<T, ?, ?> of(Source<T, ?, ?> source, ParsedOptions options) {
    CachingSource<T, ?, ?> wrapper = new CachingSource<>(source, options.ours);
    if (wrapper.isFixed()) {
      new Fixes()
          .turnOn(PostgresFix.PATTERN_CHARACTERS, () -> PatternCharacters.quoteTableList(source));
    }
    return wrapper;
  }

  static <T> SourceWrapper<T, ?, ?> ofTable(Source<T, ?, ?> source, CacheOptions options) {
    return new CachingSource<>(source, options);
  }

  @Override
  protected Connector connector() {
    return Connector.named(Postgres.TYPE);
  }

  @Override
  protected ReaderAdditions additions(Subtask subtask, MetricGroup metrics) {
    return new PostgresAdditions(delegate, subtask).register(metrics);
  }

  @Override
  protected void beforeEnumerator(Subtask subtask) {
    new PostgresAdditions(delegate, subtask);
  }

  @Override
  protected void amend(@Nullable C restored, Fixes fixes) {
    ResumedSplitting splitting = fixes.turnOn(PostgresFix.RESUMED_SPLITTING, ResumedSplitting::new);
    if (splitting != null && restored != null) {
      splitting.amend(restored);
    }
  }

  @Override
  protected void checkServer() throws SQLException {
    ServerCheck.run(delegate, options);
  }

  @Override
  protected List<String> warnings() throws SQLException {
    return ServerCheck.warnings(delegate, options);
  }

  @Override
  protected Rereadable rereadable() throws ReflectiveOperationException {
    return PostgresRereadable.of(delegate);
  }

  @Override
  protected PipelineConnector pipelineConnector() throws ReflectiveOperationException {
    return new PostgresPipelineConnector(delegate);
  }
}
