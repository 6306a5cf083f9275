package io.schemacache.mysql.fix;

import io.schemacache.internal.source.RecordUse.Destination;
import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.fix.KeyOrder;
import io.schemacache.internal.fix.LogBatches;
import io.schemacache.internal.fix.ReaderFailure;
import io.schemacache.internal.log.ChunkPlans;
import io.schemacache.internal.source.RecordUse;
import io.schemacache.mysql.fix.chunk.BackfillKeys;
import io.schemacache.mysql.fix.chunk.BinlogChunks;
import io.schemacache.mysql.fix.chunk.RestoredChunks;
import io.schemacache.mysql.fix.chunk.Watermarks;
import io.schemacache.mysql.fix.position.BinlogBatches;
import io.schemacache.mysql.fix.position.RestoreInsideEvent;
import io.schemacache.mysql.fix.reader.BinlogReading;
import io.schemacache.mysql.fix.reader.EventFix;
import io.schemacache.mysql.fix.reader.FixedListener;
import io.schemacache.mysql.fix.reader.ReaderAccess;
import io.schemacache.mysql.fix.table.AlteredColumns;
import io.schemacache.mysql.fix.table.SwappedTables;
import io.schemacache.mysql.fix.value.ChunkRows;
import io.schemacache.mysql.fix.value.CompressedTransaction;
import io.schemacache.mysql.fix.value.MySqlValues;
import io.schemacache.mysql.fix.value.NegativeTime;
import io.schemacache.mysql.fix.value.PartialImage;
import io.schemacache.mysql.fix.value.PartialJson;
import io.schemacache.mysql.fix.xa.XaNotes;
import io.schemacache.mysql.fix.xa.XaTransactions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.BinlogSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.SnapshotSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.FinishedSnapshotSplitInfo;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.jspecify.annotations.Nullable;

/** The fixes of one MySQL reader, and where each takes hold. */
public final class MySqlFixes {
  private final ReaderAccess readers = new ReaderAccess();
  private final RestoreInsideEvent restore = new RestoreInsideEvent();
  private final boolean repeats;
  private final @Nullable RestoredChunks restoredChunks;
  private final @Nullable ChunkRows chunkRows;
  private final List<EventFix.Factory> eventFixes = new ArrayList<>();
  private final List<Consumer<StatefulTaskContext>> readerFixes = new ArrayList<>();

  /** Turns on each fix that has a place in this release. */
  public MySqlFixes(MySqlSourceConfig config, Fixes fixes, RecordUse use, ChunkPlans plans)
      throws ReflectiveOperationException {
    MySqlValues.Installer values =
        fixes.turnOn("values", () -> new MySqlValues.Installer(use.goesTo(Destination.PIPELINE)));
    chunkRows =
        values == null ? null : fixes.turnOn("snapshot-values", () -> new ChunkRows(values, plans));
    Stream.of(
            "restore-inside-event",
            KeyOrder.NAME,
            "second-chunk",
            "backfill-without-gtids",
            LogBatches.NAME,
            ReaderFailure.NAME,
            "heartbeat-position")
        .forEach(fixes::turnOn);
    repeats = config.isSkipSnapshotBackfill() && readers.repeatsWithoutBackfill;
    restoredChunks = repeats ? fixes.turnOn("restored-chunk", RestoredChunks::new) : null;
    Stream.of(
            fixes.<EventFix.Factory>turnOn("compressed-transaction", CompressedTransaction::new),
            fixes.<EventFix.Factory>turnOn("partial-json", PartialJson::new),
            fixes.<EventFix.Factory>turnOn("xa-rollback", XaTransactions::factory),
            fixes.<EventFix.Factory>turnOn("partial-image", PartialImage::new),
            use.goesTo(Destination.PIPELINE)
                ? fixes.<EventFix.Factory>turnOn(
                    "swapped-table", () -> SwappedTables.factory(config, use.reshapings))
                : null)
        .filter(Objects::nonNull)
        .forEach(eventFixes::add);
    Stream.<@Nullable Consumer<StatefulTaskContext>>of(
            values,
            fixes.turnOn("negative-time", NegativeTime::new),
            fixes.turnOn("altered-columns", AlteredColumns::installer))
        .filter(Objects::nonNull)
        .forEach(readerFixes::add);
  }

  /** Returns the reader that Flink is to use. */
  public <T, S extends SourceSplit> SourceReader<T, S> watch(SourceReader<T, S> reader) {
    return restoredChunks == null ? reader : restoredChunks.watch(reader);
  }

  /**
   * Returns the split that stock's reader of the binlog is to get. Checkpoints keep the original.
   */
  public MySqlBinlogSplit forStock(MySqlBinlogSplit split) {
    List<FinishedSnapshotSplitInfo> chunks =
        BinlogChunks.passingAll(split.getFinishedSnapshotSplitInfos());
    return new MySqlBinlogSplit(
        split.splitId(),
        restore.amend(startOf(split)),
        split.getEndingOffset(),
        chunks,
        split.getTableSchemas(),
        chunks.size(),
        split.isSuspended());
  }

  /**
   * Fixes the reader of a binlog split before it starts, and returns the way for its batches.
   *
   * @param connected gets its context on the binlog's thread, before the first event
   */
  public LogBatches addTo(
      BinlogSplitReader reader, MySqlBinlogSplit split, Consumer<Object> connected) {
    StatefulTaskContext context = readers.contextOf(reader);
    List<FinishedSnapshotSplitInfo> chunks = split.getFinishedSnapshotSplitInfos();
    XaNotes restored = XaNotes.of(startOf(split), chunks);
    FixedListener.install(
        context,
        () -> readers.readingOf(reader, restored),
        this::forEvents,
        () -> {
          readers.startKeepAlive(context);
          connected.accept(context);
        });
    return new BinlogBatches(
        context,
        new BinlogChunks(context, repeats ? Collections.emptyList() : chunks),
        startOf(split),
        restored);
  }

  /** Fixes a reader of one chunk that has not started. */
  public void addTo(SnapshotSplitReader reader) {
    StatefulTaskContext context = readers.contextOf(reader);
    RestoredChunks restored = restoredChunks;
    Watermarks watermarks =
        Watermarks.replacing(
            context.getConnection(),
            position ->
                restored == null
                    ? position
                    : restored.watermarkOf(readers.chunkOf(reader), position));
    readers.replaceConnection(context, watermarks);
    if (chunkRows != null) {
      chunkRows.addTo(reader, context);
    }
    FixedListener.install(
        context,
        () -> readers.backfillOf(reader, watermarks.high()),
        reading -> {
          List<EventFix> fixes =
              new ArrayList<>(
                  Arrays.<EventFix>asList(
                      watermarks::follow, new BackfillKeys(reading, readers.takeBounds(reader))));
          fixes.addAll(forEvents(reading));
          return fixes;
        },
        () -> readers.startKeepAlive(context));
  }

  private List<EventFix> forEvents(BinlogReading reading) {
    readerFixes.forEach(fix -> fix.accept(reading.context));
    return eventFixes.stream().map(factory -> factory.create(reading)).collect(Collectors.toList());
  }

  private static BinlogOffset startOf(MySqlBinlogSplit split) {
    return BinlogChunks.earliest(split.getStartingOffset(), split.getFinishedSnapshotSplitInfos());
  }
}
