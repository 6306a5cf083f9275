package io.schemacache.postgres.fix;

import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.PostgresReplicationConnection;
import io.schemacache.internal.fix.ChunkBounds;
import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.log.ChunkPlans;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.source.RecordUse;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.base.source.meta.split.SnapshotSplit;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.cdc.connectors.base.source.reader.external.FetchTask;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The fixes of one Postgres reader, and where each takes hold. */
public final class PostgresFixes {
  private final PostgresSourceConfig config;
  private final RecordUse use;
  private final PostgresValues.@Nullable Installer values;
  private final @Nullable ChunkQuery chunkQuery;
  private final @Nullable OutputSettings outputSettings;
  private final @Nullable ChunkKeyOrder chunkKeys;
  private final @Nullable RestoredChunks restoredChunks;
  private final @Nullable Slot<PostgresReplicationConnection> chunkConnection;
  private final @Nullable PatternCharacters patterns;
  private final @Nullable NamesBeyondAscii names;
  private final @Nullable CommitOrder commitOrder;

  // The others need pgoutput, and a place for our decoder.
  private final @Nullable DecoderAccess decoders;
  private final @Nullable Supplier<MessageFix> keepAlive;
  private final @Nullable ServerCheck publication;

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
    boolean snapshot = !config.getStartupOptions().isStreamOnly();
    boolean backfill = snapshot && !config.isSkipSnapshotBackfill();
    fixes.turnOn("early-slot-commit");
    patterns = fixes.turnOn(PatternCharacters.NAME, PatternCharacters::new);
    names = fixes.turnOn("names-beyond-ascii", NamesBeyondAscii::new);
    chunkKeys = backfill ? fixes.turnOn(ChunkBounds.NAME, ChunkKeyOrder::new) : null;
    chunkConnection =
        backfill
            ? fixes.turnOn(
                "second-chunk",
                () -> new Slot<>(PostgresSourceFetchTaskContext.class, "replicationConnection"))
            : null;
    restoredChunks =
        snapshot && !backfill ? fixes.turnOn("restored-chunk", RestoredChunks::new) : null;
    decoders = isPgoutput(config) ? fixes.turnOn("restore-position", DecoderAccess::new) : null;
    commitOrder =
        decoders != null || !backfill ? fixes.turnOn("commit-order", CommitOrder::new) : null;
    keepAlive = decoders == null ? null : fixes.turnOn("keep-alive", KeepAlive::factory);
    ServerCheck check = new ServerCheck(config, exclusions);
    publication =
        decoders != null && check.applies() ? fixes.turnOn("publication", () -> check) : null;
    values = fixes.turnOn("values", () -> new PostgresValues.Installer(use.declaresTables));
    outputSettings = fixes.turnOn("output-settings", OutputSettings::new);
    chunkQuery =
        values == null || !snapshot
            ? null
            : fixes.turnOn("snapshot-values", () -> new ChunkQuery(values, config, plans));
    if (decoders != null && use.needsWholeValues) {
      fixes.turnOn("replica-identity");
    }
  }

  static boolean isPgoutput(PostgresSourceConfig config) {
    return "pgoutput".equalsIgnoreCase(config.getDbzProperties().getProperty("plugin.name"));
  }

  /** Returns the reader that Flink is to use. */
  public <T, S extends SourceSplit> SourceReader<T, S> watch(SourceReader<T, S> reader) {
    return restoredChunks == null ? reader : restoredChunks.watch(reader);
  }

  /** Returns the task that reads a split. Checkpoints keep the split as it is. */
  @SuppressWarnings("unchecked") // The connector's tasks for chunks have a raw type.
  public FetchTask<SourceSplitBase> taskFor(
      SourceSplitBase split,
      PostgresDialect dialect,
      Function<SourceSplitBase, FetchTask<SourceSplitBase>> stock) {
    if (split.isStreamSplit()) {
      return stock.apply(chunkKeys == null ? split : chunkKeys.amend(split.asStreamSplit()));
    }
    SnapshotSplit chunk = split.asSnapshotSplit();
    if (restoredChunks != null && restoredChunks.contains(chunk)) {
      return new EarlierWatermark(chunk, chunkQuery, low -> dialect.displayCommittedOffset(config));
    }
    return chunkKeys != null && chunkKeys.concerns(chunk)
        ? new EarlierWatermark(chunk, chunkQuery, low -> low)
        : new ChunkTask(chunk, chunkQuery);
  }

  /** Has stock configure a context for a split, and adds the fixes before its thread starts. */
  public void configure(
      PostgresSourceFetchTaskContext context,
      SourceSplitBase split,
      Consumer<SourceSplitBase> stock) {
    if (chunkConnection != null) {
      // Stock would keep the first chunk's connection, whose decoder knows only that one's table.
      PostgresReplicationConnection first = chunkConnection.orNull(context);
      if (first != null) {
        first.close(false);
        chunkConnection.set(context, null);
      }
    }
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
    if (names != null && use.namesTablesByTopic) {
      names.keepInTopics(context);
    }
    if (decoders != null && (split.isStreamSplit() || chunkConnection != null)) {
      try {
        decoders.replace(
            context,
            split.isStreamSplit()
                ? forStream(context, split.asStreamSplit())
                : forBackfill(context),
            new WholeImages(context, config, use),
            names);
      } catch (SQLException e) {
        throw new IllegalStateException("Schema Cache could not check the publication", e);
      }
    }
  }

  /**
   * Whether a checkpoint's offset may move the slot. One that was taken in the snapshot has none,
   * and 3.5 and 3.6 then confirm the stream's live position, which no checkpoint holds.
   */
  public static boolean mayCommit(@Nullable Offset offset) {
    return offset != null;
  }

  /** Returns the position by which stock's filter is to judge a change of the stream. */
  public Offset positionOf(SourceRecord change, Function<SourceRecord, Offset> stock) {
    return commitOrder == null ? stock.apply(change) : commitOrder.positionOf(change);
  }

  private List<MessageFix> forStream(PostgresSourceFetchTaskContext context, StreamSplit split)
      throws SQLException {
    List<MessageFix> fixes = new ArrayList<>();
    fixes.add(new RestorePosition(split.getStartingOffset()));
    if (commitOrder != null && !config.isSkipSnapshotBackfill()) {
      fixes.add(commitOrder.forStream(context, split));
    }
    if (keepAlive != null) {
      fixes.add(keepAlive.get());
    }
    if (publication != null) {
      PostgresConnection database = context.getConnection();
      publication.run(database.connection());
      fixes.add(
          new NewPartition(
              publication.publication(), context.getTableFilter()::isIncluded, database));
    }
    return fixes;
  }

  private List<MessageFix> forBackfill(PostgresSourceFetchTaskContext context) {
    return commitOrder == null
        ? Collections.emptyList()
        : Collections.singletonList(commitOrder.forBackfill(context));
  }
}
