package io.schemacache.postgres;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.output.event.Decorator;
import io.schemacache.internal.output.event.FastPath;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.runtime.Options;
import io.schemacache.internal.source.ReaderAdditions;
import io.schemacache.postgres.catalog.Catalog;
import io.schemacache.postgres.fix.PostgresFixes;
import io.schemacache.postgres.pgoutput.PgoutputSession;
import java.util.Optional;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * What this adapter adds to one reader or enumerator. It links to the connector only inside its
 * guards.
 */
final class PostgresAdditions implements ReaderAdditions {
  final Catalog catalog;
  final Supervisor supervisor = new Supervisor(PgoutputSession.NAME);
  volatile boolean structsStayPrivate;

  /** Why the source's dialect is not ours, if it should be. */
  private @Nullable Throwable failure;

  private @Nullable PostgresSourceConfig config;
  private volatile boolean plansStream;
  private volatile @Nullable PostgresFixes fixes;
  private final @Nullable String exclusions;

  /** Hooks into a source, by its own options or those of a decorator that it was built with. */
  PostgresAdditions(Object source, Options ofSource, @Nullable String exclusions) {
    this.exclusions = exclusions;
    Options options = ofSource;
    try {
      options =
          Decorator.optionsOf(Fields.read(source, "deserializationSchema", Object.class), ofSource);
    } catch (ReflectiveOperationException e) {
      failure = e;
    }
    this.catalog = new Catalog(ofSource.enabled() && options.isOn(Catalog.NAME));
    try {
      if (failure == null && ofSource.enabled()) {
        config = HookedDialect.install(source, this);
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      failure = e;
    }
    if (failure != null) {
      catalog.cannotHook(failure);
    }
  }

  PostgresAdditions register(MetricGroup metrics) {
    catalog.register(metrics);
    supervisor.register(metrics);
    return this;
  }

  @Override
  public <T, S extends SourceSplit> SourceReader<T, S> fix(
      SourceReader<T, S> reader, Fixes report) {
    if (failure != null) {
      report.turnAllOff(failure);
      return reader;
    }
    fixes = new PostgresFixes(requireNonNull(config), exclusions, report);
    return fixes.watch(reader);
  }

  /** Returns the fixes of a reader whose dialect is ours. */
  PostgresFixes fixes() {
    return requireNonNull(fixes);
  }

  @Override
  public Optional<String> install(SourceReader<?, ?> reader, FastPath fastPath) {
    structsStayPrivate = fastPath.servesOnly(Connector.named(Postgres.TYPE));
    String plugin =
        config == null
            ? PgoutputSession.NAME
            : config.getDbzProperties().getProperty("plugin.name");
    String plans =
        !plugin.equalsIgnoreCase(PgoutputSession.NAME)
            ? "Pgoutput plans are off: the decoding plug-in is " + plugin + "."
            : supervisor.start(
                fastPath.options(),
                fastPath::countMismatch,
                () -> {
                  if (failure != null) {
                    throw new ReflectiveOperationException(failure);
                  }
                  plansStream = true;
                });
    return Optional.of(
        (catalog.isOn()
                ? "Each table's schema is read alone. "
                : "The catalog is read as stock reads it. ")
            + plans);
  }

  /**
   * Runs the installation of the plans in a new reader of the stream, unless they are off or have
   * ended.
   */
  void plan(Supervisor.Hookup hookup) {
    try {
      if (plansStream && supervisor.mayRun()) {
        hookup.run();
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      supervisor.cannotHook(e);
    }
  }
}
