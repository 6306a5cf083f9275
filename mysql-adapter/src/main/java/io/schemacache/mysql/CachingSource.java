package io.schemacache.mysql;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.fix.Stop;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.runtime.Options;
import io.schemacache.internal.source.ReaderAdditions;
import io.schemacache.internal.source.SourceWrapper;
import io.schemacache.internal.source.yaml.YamlOptions;
import io.schemacache.mysql.fix.ServerCheck;
import java.sql.SQLException;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * A {@code MySqlSource<Event>} or an {@code IncrementalSource<Event, ?>} whose readers decorate
 * their deserializer, as {@link CachingDeserializer} does, and publish its metrics. A MySQL reader
 * also gets the binlog plans, and the fixes for the ways in which the stock source loses rows.
 *
 * <pre>{@code
 * env.fromSource(CachingSource.wrap(source), WatermarkStrategy.noWatermarks(), "mysql");
 * }</pre>
 *
 * <p>Splits, state, event type and serializers are the stock source's, so savepoints restore in
 * both directions. For other settings than the defaults, build the source with a {@link
 * CachingDeserializer} that has them. A reader with no place for the decorator converts rows as
 * stock does, with a warning and the metric {@code fastPathEnabled} at 0.
 *
 * @param <S> the stock source's split
 * @param <C> the stock source's enumerator state
 */
public final class CachingSource<S extends SourceSplit, C> extends SourceWrapper<S, C> {
  private static final long serialVersionUID = 1L;

  private CachingSource(Source<Event, S, C> delegate, Options options) {
    super(delegate, options);
  }

  /**
   * Wraps a source. One that is wrapped already is returned as it is.
   *
   * @throws IllegalStateException if this is the wrong Schema Cache jar for the class path
   */
  public static <S extends SourceSplit, C> CachingSource<S, C> wrap(Source<Event, S, C> source) {
    requireNonNull(source, "source must not be null");
    MySql.requireMatchingJar();
    return source instanceof CachingSource
        ? (CachingSource<S, C>) source
        : new CachingSource<>(source, Options.DEFAULTS);
  }

  static SourceWrapper<?, ?> of(Source<Event, ?, ?> source, YamlOptions options) {
    return new CachingSource<>(source, options.ours);
  }

  @Override
  protected Connector connector() {
    return Connector.named(MySql.TYPE);
  }

  @Override
  protected ReaderAdditions additions(MetricGroup metrics) {
    return new MySqlAdditions(metrics);
  }

  /** Stock would restart for ever without the driver, which its jar does not hold. */
  @Override
  protected void beforeEnumerator(@Nullable C restored, Fixes fixes) {
    if (delegate.getClass().getResource("/com/mysql/cj/jdbc/Driver.class") == null) {
      throw new Stop(
          "MySQL's JDBC driver did not reach the cluster. Name its jar after --jar, beside the"
              + " connector's, or put it into Flink's own lib folder.");
    }
  }

  @Override
  protected void checkServer() throws SQLException {
    ServerCheck.run(delegate);
  }
}
