package io.schemacache.postgres.fix;

import io.schemacache.internal.source.RecordUse.Destination;
import static java.util.Objects.requireNonNull;

import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.PostgresReplicationConnection;
import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.fix.KeyOrder;
import io.schemacache.internal.fix.LogBatches;
import io.schemacache.internal.fix.ReaderFailure;
import io.schemacache.internal.log.ChunkPlans;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.source.RecordUse;
import io.schemacache.postgres.fix.chunk.ChunkTask;
import io.schemacache.postgres.fix.chunk.EarlierWatermark;
import io.schemacache.postgres.fix.chunk.FixedContext;
import io.schemacache.postgres.fix.chunk.RestoredChunks;
import io.schemacache.postgres.fix.chunk.StreamChunks;
import io.schemacache.postgres.fix.position.CommitOrder;
import io.schemacache.postgres.fix.position.KeepAlive;
import io.schemacache.postgres.fix.position.Progress;
import io.schemacache.postgres.fix.position.RestorePosition;
import io.schemacache.postgres.fix.position.StreamBatches;
import io.schemacache.postgres.fix.reader.DecoderAccess;
import io.schemacache.postgres.fix.reader.MessageCheck;
import io.schemacache.postgres.fix.reader.StreamFixes;
import io.schemacache.postgres.fix.table.FilteredPublication;
import io.schemacache.postgres.fix.table.NamesBeyondAscii;
import io.schemacache.postgres.fix.table.NewPartition;
import io.schemacache.postgres.fix.table.PatternCharacters;
import io.schemacache.postgres.fix.table.Publication;
import io.schemacache.postgres.fix.table.ServerCheck;
import io.schemacache.postgres.fix.table.TwinColumns;
import io.schemacache.postgres.fix.value.ChunkQuery;
import io.schemacache.postgres.fix.value.NamedColumns;
import io.schemacache.postgres.fix.value.OutputSettings;
import io.schemacache.postgres.fix.value.PostgresValues;
import io.schemacache.postgres.fix.value.ReplicaIdentity;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.base.source.meta.split.FinishedSnapshotSplitInfo;
import org.apache.flink.cdc.connectors.base.source.meta.split.SnapshotSplit;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceRecords;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.cdc.connectors.base.source.reader.external.FetchTask;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.PGReplicationStream;

/** The fixes of one Postgres reader, and where each takes hold. */
public final class PostgresFixes {
  private final PostgresSourceConfig config;
  private final RecordUse use;
  private final ServerCheck server;
  private final boolean backfill;
  private final PostgresValues.@Nullable Installer values;
  private final @Nullable ChunkQuery chunkQuery;
  private final @Nullable OutputSettings outputSettings;
  private final @Nullable RestoredChunks restoredChunks;
  private final @Nullable Slot<PostgresReplicationConnection> chunkConnection;
  private final @Nullable PatternCharacters patterns;
  private final @Nullable NamesBeyondAscii names;
  private final @Nullable FilteredPublication filtered;
  private final @Nullable CommitOrder commitOrder;

  // These need a plug-in that we know, and a place for our decoder.
  private final @Nullable DecoderAccess decoders;
  private final @Nullable UnaryOperator<PGReplicationStream> keepAlive;

  /** The way for the current stream's batches, and its split's id. For the fetcher's thread. */
  private @Nullable StreamBatches batches;

  private String streamSplit = "";

  /**
   * Turns on each fix that this configuration needs, and that has a place in this release.
   *
   * @param exclusions a YAML source's {@code tables.exclude}, if it has one
   */
  public PostgresFixes(
      PostgresSourceConfig config,
      @Nullable String exclusions,
      RecordUse use,
      Fixes fixes,
      ChunkPlans plans) {
    this.use = use;
    this.config = config;
    this.server = new ServerCheck(config, exclusions);
    boolean snapshot = !config.getStartupOptions().isStreamOnly();
    backfill = snapshot && !config.isSkipSnapshotBackfill();
    fixes.turnOn("early-slot-commit");
    patterns = fixes.turnOn(PatternCharacters.NAME, PatternCharacters::new);
    names = fixes.turnOn("names-beyond-ascii", NamesBeyondAscii::new);
    chunkConnection =
        backfill
            ? fixes.turnOn(
                "second-chunk",
                () -> new Slot<>(PostgresSourceFetchTaskContext.class, "replicationConnection"))
            : null;
    restoredChunks =
        snapshot && !backfill ? fixes.turnOn("restored-chunk", RestoredChunks::new) : null;
    decoders =
        isPgoutput(config) || usesPlugin(config, "decoderbufs")
            ? fixes.turnOn("restore-position", DecoderAccess::new)
            : null;
    commitOrder = fixes.turnOn("commit-order", CommitOrder::new);
    if (backfill && commitOrder != null) {
      fixes.turnOn(KeyOrder.NAME);
    }
    keepAlive = decoders == null ? null : fixes.turnOn("keep-alive", KeepAlive::factory);
    fixes.turnOn(LogBatches.NAME);
    if (decoders != null && server.applies()) {
      fixes.turnOn("publication");
    }
    filtered =
        backfill && Publication.isKeptByTheJob(config.getDbzProperties()::getProperty)
            ? fixes.turnOn("filtered-publication", () -> new FilteredPublication(config))
            : null;
    PostgresValues.Installer installer =
        fixes.turnOn("values", () -> new PostgresValues.Installer(use.goesTo(Destination.PIPELINE)));
    values = installer;
    outputSettings = fixes.turnOn("output-settings", OutputSettings::new);
    chunkQuery =
        installer == null || !snapshot
            ? null
            : fixes.turnOn(
                "snapshot-values", () -> new ChunkQuery(installer, config, server, plans));
    if (decoders != null && isPgoutput(config) && use.goesTo(Destination.PIPELINE, Destination.SQL)) {
      fixes.turnOn("replica-identity");
    }
  }

  public static boolean isPgoutput(PostgresSourceConfig config) {
    return usesPlugin(config, "pgoutput");
  }

  private static boolean usesPlugin(PostgresSourceConfig config, String name) {
    return name.equalsIgnoreCase(config.getDbzProperties().getProperty("plugin.name"));
  }

  /** Returns the reader that Flink is to use. */
  public <T, S extends SourceSplit> SourceReader<T, S> watch(SourceReader<T, S> reader) {
    return restoredChunks == null ? reader : restoredChunks.watch(reader);
  }

  /** Returns the split reader that the source's reader is to use. */
  @SuppressWarnings("unchecked")
  public Object around(Object splitReader) {
    return Forwarding.to(
        SplitReader.class,
        splitReader).on("fetch", (arguments, call) -> {
RecordsWithSplitIds<SourceRecords> fetched = (RecordsWithSplitIds<SourceRecords>) requireNonNull(call.call());
return batches == null ? fetched : batches.amend(fetched, streamSplit, SourceRecords::getSourceRecordList); }).build();
  }

  /** Returns the task that reads a split. Checkpoints keep the split as it is. */
  @SuppressWarnings("unchecked") // The connector's tasks for chunks have a raw type.
  public FetchTask<SourceSplitBase> taskFor(
      SourceSplitBase split,
      PostgresDialect dialect,
      Function<SourceSplitBase, FetchTask<SourceSplitBase>> stock) {
    if (split.isStreamSplit()) {
      return reportingErrors(stock.apply(split));
    }
    SnapshotSplit chunk = split.asSnapshotSplit();
    return restoredChunks != null && restoredChunks.contains(chunk)
        ? new EarlierWatermark(chunk, chunkQuery, () -> dialect.displayCommittedOffset(config))
        : new ChunkTask(chunk, chunkQuery);
  }

  /** Stock's fetcher would not notice an {@link Error} that Debezium has failed to report. */
  @SuppressWarnings("unchecked")
  private static FetchTask<SourceSplitBase> reportingErrors(FetchTask<SourceSplitBase> task) {
    return Forwarding.to(
        FetchTask.class,
        task).on("execute", (arguments, call) -> {
          ReaderFailure failure = new ReaderFailure(((FetchTask.Context) arguments[0]).getQueue());
          try {
            return call.call();
          } catch (Error e) {
            failure.report(e);
            throw e; } }).build();
  }

  /** Has stock configure a context for a split, and adds the fixes before its thread starts. */
  public void configure(
      FixedContext context, SourceSplitBase split, Consumer<SourceSplitBase> stock) {
    if (chunkConnection != null) {
      // Stock would keep the first chunk's connection, whose decoder knows only that one's table.
      PostgresReplicationConnection first = chunkConnection.orNull(context);
      if (first != null) {
        first.close(false);
        chunkConnection.set(context, null);
      }
    }
    context.reading(split);
    stock.accept(
        patterns != null && split.isSnapshotSplit()
            ? patterns.quote(split.asSnapshotSplit())
            : split);
    if (values != null) {
      values.addTo(context);
    }
    if (outputSettings != null) {
      outputSettings.addTo(context);
    }
    if (names != null && use.goesTo(Destination.PIPELINE, Destination.OTHER_EVENTS)) {
      names.keepInTopics(context);
    }
    if (split.isStreamSplit()) {
      fixStream(context, split.asStreamSplit());
    } else if (backfill) {
      fixBackfill(context);
    }
  }

  /**
   * Whether a checkpoint's offset may move the slot. One that was taken in the snapshot has none,
   * and 3.5 and 3.6 then confirm the stream's live position, which no checkpoint holds.
   */
  public static boolean mayCommit(@Nullable Offset offset) {
    return offset != null;
  }

  /** Whether {@link StreamChunks} stands in for stock's filter. */
  public boolean filtersStream() {
    return commitOrder != null;
  }

  private void fixStream(PostgresSourceFetchTaskContext context, StreamSplit split) {
    List<FinishedSnapshotSplitInfo> chunks = split.getFinishedSnapshotSplitInfos();
    StreamFixes fixes = new StreamFixes();
    if (commitOrder != null && backfill) {
      commitOrder.markEarly(context, chunks, decoders == null ? null : fixes);
    }
    streamSplit = split.splitId();
    batches =
        new StreamBatches(
            context,
            new StreamChunks(context, backfill ? chunks : Collections.emptyList()),
            split.getStartingOffset());
    if (decoders == null) {
      return;
    }
    Progress restored = new Progress(split.getStartingOffset().getOffset());
    fixes.add(new RestorePosition(restored));
    fixes.needCommitsBefore(() -> restored.commits);
    if (keepAlive != null) {
      fixes.decorate(keepAlive);
    }
    List<MessageCheck> checks = checksOf(context);
    if (server.applies()) {
      PostgresConnection database = context.getConnection();
      try {
        server.run(database.connection());
      } catch (SQLException e) {
        throw new IllegalStateException("Schema Cache could not check the publication", e);
      }
      checks.add(
          new NewPartition(server.publication(), context.getTableFilter()::isIncluded, database));
    }
    decoders.replace(context, fixes, checks, names);
  }

  private void fixBackfill(PostgresSourceFetchTaskContext context) {
    if (filtered != null) {
      filtered.addTo(context);
    }
    if (decoders != null && chunkConnection != null) {
      StreamFixes fixes = new StreamFixes();
      if (commitOrder != null) {
        commitOrder.endBackfill(context, fixes);
      }
      decoders.replace(context, fixes, checksOf(context), names);
    }
  }

  private List<MessageCheck> checksOf(PostgresSourceFetchTaskContext context) {
    List<MessageCheck> checks = new ArrayList<>();
    checks.add(new TwinColumns(context.getTableFilter()::isIncluded));
    checks.add(new NamedColumns(context, config, use.namedColumns));
    if (use.goesTo(Destination.PIPELINE, Destination.SQL)) {
      checks.add(new ReplicaIdentity(context, config, use));
    }
    return checks;
  }
}
