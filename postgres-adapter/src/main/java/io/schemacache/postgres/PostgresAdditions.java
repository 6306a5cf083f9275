package io.schemacache.postgres;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.log.ChunkPlans;
import io.schemacache.internal.log.SplitReaderAccess;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.internal.source.ReaderAdditions;
import io.schemacache.internal.source.RecordUse;
import io.schemacache.postgres.catalog.Catalog;
import io.schemacache.postgres.fix.PostgresFix;
import io.schemacache.postgres.fix.PostgresFixes;
import io.schemacache.postgres.fix.table.PartitionedCopy;
import io.schemacache.postgres.pgoutput.PgoutputSession;
import io.schemacache.postgres.pgoutput.PostgresStructRules;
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
  final Supervisor supervisor;
  private final ChunkPlans chunks;
  volatile boolean structsStayPrivate;

  /** Why the source's dialect is not ours, if it should be. */
  private @Nullable Throwable failure;

  private @Nullable PostgresSourceConfig config;
  private volatile boolean plansStream;
  private volatile @Nullable PostgresFixes fixes;
  final CacheOptions options;

  /** Hooks into a source, unless we are switched off. */
  PostgresAdditions(Object source, Subtask subtask) {
    this.options = subtask.options;
    this.catalog = new Catalog(subtask);
    this.supervisor = new Supervisor(PgoutputSession.NAME, subtask);
    this.chunks = new ChunkPlans(supervisor);
    try {
      if (subtask.options.enabled()) {
        config = HookedDialect.install(source, this);
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      failure = e;
      catalog.cannotHook(e);
    }
  }

  PostgresAdditions register(MetricGroup metrics) {
    catalog.register(metrics);
    supervisor.register(metrics);
    return this;
  }

  @Override
  public <T, S extends SourceSplit> SourceReader<T, S> fix(
      SourceReader<T, S> reader, RecordUse use, Fixes report) {
    if (failure != null) {
      report.turnAllOff(failure);
      return reader;
    }
    PostgresSourceConfig settings = requireNonNull(config);
    PostgresFixes made = new PostgresFixes(settings, options, use, report, chunks);
    if (settings.getStartupOptions().isSnapshotOnly()
        && use.goesTo(RecordUse.Destination.PIPELINE)) {
      report.turnOn(
          PostgresFix.PUBLICATION, () -> PartitionedCopy.declareIn(reader, settings, options));
    }
    try {
      SplitReaderAccess.replace(reader, made::around);
      made.addTo(reader);
    } catch (ReflectiveOperationException e) {
      // The dialect is ours by now, and its marked records must not reach the emitter.
      throw new IllegalStateException(
          "Schema Cache does not support this release of Flink CDC. Set schema-cache.enabled to false.",
          e);
    }
    fixes = made;
    return made.watch(reader);
  }

  /** Returns the fixes of a reader whose dialect is ours. */
  PostgresFixes fixes() {
    return requireNonNull(fixes);
  }

  @Override
  public String speedUp(RecordUse use) {
    structsStayPrivate = !use.destination.isUsersCode();
    String plugin =
        config == null
            ? PgoutputSession.NAME
            : config.getDbzProperties().getProperty("plugin.name");
    String plans =
        !plugin.equalsIgnoreCase(PgoutputSession.NAME)
            ? "Pgoutput plans are off: the decoding plug-in is " + plugin + "."
            : supervisor.start(
                () -> {
                  if (failure != null) {
                    throw new ReflectiveOperationException(failure);
                  }
                  plansStream = true;
                  chunks.turnOn(new PostgresStructRules(), !use.destination.isUsersCode());
                });
    return (catalog.isOn()
            ? "Each table's schema is read alone. "
            : "The catalog is read as stock reads it. ")
        + plans;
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
