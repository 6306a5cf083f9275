package io.schemacache.postgres.fix;

import static java.util.Objects.requireNonNull;

import io.debezium.config.CommonConnectorConfig;
import io.schemacache.internal.fix.CommonFix;
import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.fix.KeyHalves;
import io.schemacache.internal.fix.ReaderFailure;
import io.schemacache.internal.log.ChunkPlans;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.source.RecordUse;
import io.schemacache.internal.source.RecordUse.Destination;
import io.schemacache.postgres.fix.chunk.ChunkTask;
import io.schemacache.postgres.fix.chunk.EarlierWatermark;
import io.schemacache.postgres.fix.chunk.FixedContext;
import io.schemacache.postgres.fix.chunk.RestoredChunks;
import io.schemacache.postgres.fix.chunk.SecondChunk;
import io.schemacache.postgres.fix.chunk.StreamChunks;
import io.schemacache.postgres.fix.position.CommitOrder;
import io.schemacache.postgres.fix.position.EarlySlotCommit;
import io.schemacache.postgres.fix.position.StreamBatches;
import io.schemacache.postgres.fix.reader.StreamFixes;
import io.schemacache.postgres.fix.shape.Descriptions;
import io.schemacache.postgres.fix.table.FilteredPublication;
import io.schemacache.postgres.fix.table.NamesBeyondAscii;
import io.schemacache.postgres.fix.table.PatternCharacters;
import io.schemacache.postgres.fix.table.Publication;
import io.schemacache.postgres.fix.table.ServerCheck;
import io.schemacache.postgres.fix.value.ChunkQuery;
import io.schemacache.postgres.fix.value.OutputSettings;
import io.schemacache.postgres.fix.value.PostgresValues;
import io.schemacache.postgres.fix.value.StockTypes;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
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
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The fixes of one Postgres reader, and where each takes hold. */
public final class PostgresFixes {
  private final PostgresSourceConfig config;
  private final RecordUse use;
  private final ServerCheck server;
  private final boolean backfill;
  private final PostgresValues.@Nullable Installer values;
  private final @Nullable ChunkQuery chunkQuery;
  private final @Nullable Descriptions descriptions;
  private final @Nullable OutputSettings outputSettings;
  private final @Nullable RestoredChunks restoredChunks;
  private final @Nullable SecondChunk secondChunk;
  private final @Nullable PatternCharacters patterns;
  private final @Nullable NamesBeyondAscii names;
  private final @Nullable FilteredPublication filtered;
  private final @Nullable CommitOrder commitOrder;

  private final @Nullable Function<CommonConnectorConfig, Consumer<List<SourceRecord>>> keyHalves;

  /** The fixes that see the stream's messages, if the plug-in is one that we know. */
  private final @Nullable DecoderFixes decoder;

  /** The way for the current stream's batches, and its split's id. For the fetcher's thread. */
  private @Nullable StreamBatches batches;

  private String streamSplit = "";

  /** Turns on each fix that this configuration needs, and that has a place in this release. */
  public PostgresFixes(
      PostgresSourceConfig config,
      CacheOptions options,
      RecordUse use,
      Fixes fixes,
      ChunkPlans plans) {
    this.use = use;
    this.config = config;
    this.server = new ServerCheck(config, options);
    boolean declared = use.goesTo(Destination.PIPELINE);
    // A pipeline can read a table again, however it has begun.
    boolean snapshot = declared || !config.getStartupOptions().isStreamOnly();
    backfill = snapshot && !config.isSkipSnapshotBackfill();
    fixes.turnOn(PostgresFix.EARLY_SLOT_COMMIT, EarlySlotCommit::findPlace);
    fixes.turnOn(CommonFix.DEAD_READER, ReaderFailure::findPlace);
    keyHalves = fixes.turnOn(CommonFix.CHANGED_KEY, KeyHalves::maker);
    patterns = fixes.turnOn(PostgresFix.PATTERN_CHARACTERS, PatternCharacters::new);
    names = fixes.turnOn(PostgresFix.NAMES_BEYOND_ASCII, NamesBeyondAscii::new);
    secondChunk = backfill ? fixes.turnOn(CommonFix.SECOND_CHUNK, SecondChunk::new) : null;
    restoredChunks =
        snapshot && !backfill ? fixes.turnOn(CommonFix.RESTORED_CHUNK, RestoredChunks::new) : null;
    commitOrder = fixes.turnOn(PostgresFix.COMMIT_ORDER, CommitOrder::new);
    if (backfill) {
      fixes.turnOn(
          CommonFix.CHUNK_KEY_ORDER,
          () -> {
            Fixes.need(commitOrder, PostgresFix.COMMIT_ORDER);
            return Fields.overriding(
                FixedContext.class,
                "getStreamOffset",
                "isRecordBetween",
                "rewriteOutputBuffer",
                "formatMessageTimestamp");
          });
    }
    decoder = DecoderFixes.turnOn(config, server, use, names, fixes);
    filtered =
        backfill && Publication.isKeptByTheJob(config.getDbzProperties()::getProperty)
            ? fixes.turnOn(PostgresFix.FILTERED_PUBLICATION, () -> new FilteredPublication(config))
            : null;
    StockTypes types =
        declared ? fixes.turnOn(PostgresFix.TEXT_TYPES, () -> new StockTypes(config)) : null;
    // A program that wraps the pipeline's source itself may have left stock's own schema changes
    // on.
    descriptions =
        declared && server.applies() && !config.isIncludeSchemaChanges()
            ? fixes.turnOn(
                PostgresFix.MIGRATIONS,
                () -> {
                  Fixes.need(decoder, PostgresFix.RESTORE_POSITION);
                  return new Descriptions(Fixes.need(types, PostgresFix.TEXT_TYPES), use, options);
                })
            : null;
    values = fixes.turnOn(CommonFix.VALUES, () -> new PostgresValues.Installer(declared, types));
    outputSettings = fixes.turnOn(PostgresFix.OUTPUT_SETTINGS, OutputSettings::new);
    chunkQuery =
        snapshot
            ? fixes.turnOn(
                CommonFix.SNAPSHOT_VALUES,
                () ->
                    new ChunkQuery(
                        Fixes.need(values, CommonFix.VALUES), config, server, plans, descriptions))
            : null;
  }

  /** Fixes a reader that has not started. */
  public void addTo(Object reader) throws ReflectiveOperationException {
    if (decoder != null) {
      decoder.addTo(reader);
    }
  }

  /** Returns the reader that Flink is to use. */
  public <T, S extends SourceSplit> SourceReader<T, S> watch(SourceReader<T, S> reader) {
    return restoredChunks == null ? reader : restoredChunks.watch(reader);
  }

  /** Returns the split reader that the source's reader is to use. */
  @SuppressWarnings("unchecked")
  public Object around(Object splitReader) {
    return Forwarding.to(SplitReader.class, splitReader)
        .on(
            "fetch",
            (arguments, call) -> {
              RecordsWithSplitIds<SourceRecords> fetched =
                  (RecordsWithSplitIds<SourceRecords>) requireNonNull(call.call());
              return batches == null
                  ? fetched
                  : batches.amend(fetched, streamSplit, SourceRecords::getSourceRecordList);
            })
        .build();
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
    return Forwarding.to(FetchTask.class, task)
        .on(
            "execute",
            (arguments, call) -> {
              ReaderFailure failure =
                  new ReaderFailure(((FetchTask.Context) arguments[0]).getQueue());
              try {
                return call.call();
              } catch (Error e) {
                failure.report(e);
                throw e;
              }
            })
        .build();
  }

  /** Has stock configure a context for a split, and adds the fixes before its thread starts. */
  public void configure(
      FixedContext context, SourceSplitBase split, Consumer<SourceSplitBase> stock) {
    if (secondChunk != null) {
      secondChunk.dropConnectionOf(context);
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

  /** Whether {@link StreamChunks} stands in for stock's filter. */
  public boolean filtersStream() {
    return commitOrder != null;
  }

  private void fixStream(PostgresSourceFetchTaskContext context, StreamSplit split) {
    List<FinishedSnapshotSplitInfo> chunks = split.getFinishedSnapshotSplitInfos();
    StreamFixes fixes = streamFixesOf(context);
    if (commitOrder != null && backfill) {
      commitOrder.markEarly(context, chunks, decoder == null ? null : fixes);
    }
    streamSplit = split.splitId();
    batches =
        new StreamBatches(
            new StreamChunks(context, backfill ? chunks : Collections.emptyList()),
            split.getStartingOffset());
    if (keyHalves != null) {
      batches.startWith(keyHalves.apply(context.getDbzConnectorConfig()));
    }
    if (decoder != null) {
      try {
        decoder.addToStream(context, fixes, split, descriptions);
      } catch (SQLException e) {
        throw new IllegalStateException(
            "Schema Cache could not check the publication and its tables", e);
      }
    }
  }

  private void fixBackfill(PostgresSourceFetchTaskContext context) {
    if (filtered != null) {
      filtered.addTo(context);
    }
    if (decoder != null && secondChunk != null) {
      StreamFixes fixes = streamFixesOf(context);
      if (commitOrder != null) {
        commitOrder.endBackfill(context, fixes);
      }
      decoder.addToBackfill(context, fixes);
    }
  }

  private StreamFixes streamFixesOf(PostgresSourceFetchTaskContext context) {
    return new StreamFixes(values == null ? type -> false : values.textTypes(context));
  }
}
