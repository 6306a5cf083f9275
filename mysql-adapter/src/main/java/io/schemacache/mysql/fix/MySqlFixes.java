package io.schemacache.mysql.fix;

import io.debezium.config.CommonConnectorConfig;
import io.debezium.relational.TableId;
import io.debezium.relational.history.TableChanges.TableChange;
import io.schemacache.internal.declared.TableNotes;
import io.schemacache.internal.fix.CommonFix;
import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.fix.KeyHalves;
import io.schemacache.internal.fix.LogBatches;
import io.schemacache.internal.fix.ReaderFailure;
import io.schemacache.internal.log.ChunkPlans;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.source.RecordUse;
import io.schemacache.internal.source.RecordUse.Destination;
import io.schemacache.mysql.fix.chunk.BackfillKeys;
import io.schemacache.mysql.fix.chunk.BinlogChunks;
import io.schemacache.mysql.fix.chunk.RestoredChunks;
import io.schemacache.mysql.fix.chunk.SecondChunk;
import io.schemacache.mysql.fix.chunk.Watermarks;
import io.schemacache.mysql.fix.position.BinlogBatches;
import io.schemacache.mysql.fix.position.HeartbeatPosition;
import io.schemacache.mysql.fix.position.RestoreInsideEvent;
import io.schemacache.mysql.fix.reader.BinlogReading;
import io.schemacache.mysql.fix.reader.EventFix;
import io.schemacache.mysql.fix.reader.FixedListener;
import io.schemacache.mysql.fix.reader.ReaderAccess;
import io.schemacache.mysql.fix.statement.PassedOver;
import io.schemacache.mysql.fix.statement.RepeatedCreate;
import io.schemacache.mysql.fix.statement.RowsNotLogged;
import io.schemacache.mysql.fix.table.AlteredColumns;
import io.schemacache.mysql.fix.table.NullableKeys;
import io.schemacache.mysql.fix.table.SwappedTables;
import io.schemacache.mysql.fix.value.ChunkRows;
import io.schemacache.mysql.fix.value.CompressedTransaction;
import io.schemacache.mysql.fix.value.MySqlValues;
import io.schemacache.mysql.fix.value.NegativeTime;
import io.schemacache.mysql.fix.value.PartialImage;
import io.schemacache.mysql.fix.value.PartialJson;
import io.schemacache.mysql.fix.xa.XaNotes;
import io.schemacache.mysql.fix.xa.XaTransactions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.BinlogSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.SnapshotSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.reader.MySqlSplitReader;
import org.apache.flink.cdc.connectors.mysql.source.split.FinishedSnapshotSplitInfo;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSnapshotSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.util.function.SupplierWithException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The fixes of one MySQL reader, and where each takes hold. */
public final class MySqlFixes {
  private final ReaderAccess readers = new ReaderAccess();
  private final boolean repeats;
  private final boolean hasSnapshot;
  private final @Nullable NullableKeys nullableKeys;
  private final Slot<Map<TableId, TableChange>> chunksTables =
      new Slot<>(MySqlSnapshotSplit.class, "tableSchemas");
  private final @Nullable ChunkRows chunkRows;
  private final @Nullable RestoreInsideEvent restore;
  private final @Nullable Function<BinlogOffset, HeartbeatPosition> heartbeats;
  private final @Nullable Function<CommonConnectorConfig, Consumer<List<SourceRecord>>> keyHalves;
  private final BackfillKeys.@Nullable Installer keyOrder;
  private final Watermarks.@Nullable Installer watermarks;
  private final @Nullable SecondChunk secondChunk;
  private final @Nullable RestoredChunks restoredChunks;
  private final List<EventFix.Factory> eventFixes = new ArrayList<>();
  private final List<Consumer<StatefulTaskContext>> readerFixes = new ArrayList<>();

  /** Turns on each fix that has a place in this release. */
  public MySqlFixes(MySqlSourceConfig config, Fixes fixes, RecordUse use, ChunkPlans plans)
      throws ReflectiveOperationException {
    boolean declared = use.goesTo(Destination.PIPELINE);
    MySqlValues.Installer values =
        fixes.turnOn(CommonFix.VALUES, () -> new MySqlValues.Installer(declared));
    chunkRows =
        fixes.turnOn(
            CommonFix.SNAPSHOT_VALUES,
            () -> new ChunkRows(Fixes.need(values, CommonFix.VALUES), plans));
    restore = fixes.turnOn(MySqlFix.RESTORE_INSIDE_EVENT, RestoreInsideEvent::new);
    keyOrder = fixes.turnOn(CommonFix.CHUNK_KEY_ORDER, BackfillKeys.Installer::new);
    secondChunk = fixes.turnOn(CommonFix.SECOND_CHUNK, SecondChunk::new);
    watermarks = fixes.turnOn(MySqlFix.BACKFILL_WITHOUT_GTIDS, Watermarks.Installer::new);
    keyHalves = fixes.turnOn(CommonFix.CHANGED_KEY, KeyHalves::maker);
    fixes.turnOn(CommonFix.DEAD_READER, ReaderFailure::findPlace);
    heartbeats = fixes.turnOn(MySqlFix.HEARTBEAT_POSITION, HeartbeatPosition::maker);
    repeats = config.isSkipSnapshotBackfill() && readers.repeatsWithoutBackfill;
    restoredChunks =
        repeats
            ? fixes.turnOn(
                CommonFix.RESTORED_CHUNK,
                () -> {
                  Fixes.need(watermarks, MySqlFix.BACKFILL_WITHOUT_GTIDS);
                  return new RestoredChunks();
                })
            : null;
    hasSnapshot = !config.getStartupOptions().isStreamOnly();
    nullableKeys = fixes.turnOn(MySqlFix.NULLABLE_KEY, () -> new NullableKeys(config));
    Stream.of(
            fixes.<EventFix.Factory>turnOn(
                MySqlFix.COMPRESSED_TRANSACTION, CompressedTransaction::new),
            fixes.<EventFix.Factory>turnOn(MySqlFix.PARTIAL_JSON, PartialJson::new),
            fixes.<EventFix.Factory>turnOn(MySqlFix.XA_ROLLBACK, XaTransactions::factory),
            fixes.<EventFix.Factory>turnOn(MySqlFix.PARTIAL_IMAGE, PartialImage::new),
            declared
                ? fixes.<EventFix.Factory>turnOn(
                    MySqlFix.SWAPPED_TABLE, () -> SwappedTables.factory(config, use))
                : null,
            fixes.<EventFix.Factory>turnOn(MySqlFix.REPEATED_CREATE, RepeatedCreate::new),
            declared
                ? (EventFix.Factory)
                    reading ->
                        new PassedOver(
                            reading,
                            reading.watermark == null
                                ? use.tableNotes.all(TableNotes.REREAD).keySet()
                                : Collections.emptySet())
                : null,
            fixes.<EventFix.Factory>turnOn(
                MySqlFix.ROWS_NOT_LOGGED,
                () -> RowsNotLogged.factory(declared ? use.tableNotes : null)))
        .filter(Objects::nonNull)
        .forEach(eventFixes::add);
    Stream.<@Nullable Consumer<StatefulTaskContext>>of(
            values,
            fixes.turnOn(MySqlFix.NEGATIVE_TIME, NegativeTime::new),
            fixes.turnOn(MySqlFix.ALTERED_COLUMNS, AlteredColumns::installer))
        .filter(Objects::nonNull)
        .forEach(readerFixes::add);
  }

  /** Returns the reader that Flink is to use. */
  public <T, S extends SourceSplit> SourceReader<T, S> watch(SourceReader<T, S> reader) {
    return restoredChunks == null ? reader : restoredChunks.watch(reader);
  }

  /** Runs stock's fetch of a chunk. */
  public <R> R fetchChunk(MySqlSplitReader reader, SupplierWithException<R, IOException> fetch)
      throws IOException {
    return secondChunk == null ? fetch.get() : secondChunk.alone(reader, fetch);
  }

  /** Returns the chunk that stock's reader is to get. */
  public MySqlSnapshotSplit forStock(MySqlSnapshotSplit chunk) {
    MySqlSnapshotSplit copy = Copies.subclass(chunk, MySqlSnapshotSplit.class);
    chunksTables.set(copy, tablesOf(chunk));
    return copy;
  }

  private Map<TableId, TableChange> tablesOf(MySqlSplit split) {
    return nullableKeys == null
        ? split.getTableSchemas()
        : nullableKeys.amend(split.getTableSchemas());
  }

  /**
   * Returns the split that stock's reader of the binlog is to get. Checkpoints keep the original.
   */
  public MySqlBinlogSplit forStock(MySqlBinlogSplit split) {
    List<FinishedSnapshotSplitInfo> chunks =
        keyOrder == null
            ? split.getFinishedSnapshotSplitInfos()
            // Stock can drop the changes of every table without chunks, if some other has been read
            // again.
            : BinlogChunks.passingAll(
                hasSnapshot ? split.getFinishedSnapshotSplitInfos() : Collections.emptyList());
    return new MySqlBinlogSplit(
        split.splitId(),
        restore == null ? startOf(split) : restore.amend(startOf(split)),
        split.getEndingOffset(),
        chunks,
        tablesOf(split),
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
        () -> readers.readingOf(reader, restored, chunks),
        this::forEvents,
        () -> {
          readers.startKeepAlive(context);
          connected.accept(context);
        });
    LogBatches batches =
        new BinlogBatches(
            new BinlogChunks(
                context, repeats || keyOrder == null ? Collections.emptyList() : chunks),
            heartbeats == null ? null : heartbeats.apply(startOf(split)),
            restored);
    if (keyHalves != null) {
      batches.startWith(keyHalves.apply(context.getConnectorConfig()));
    }
    return batches;
  }

  /** Fixes a reader of one chunk that has not started. */
  public void addTo(SnapshotSplitReader reader) {
    StatefulTaskContext context = readers.contextOf(reader);
    Watermarks marks =
        watermarks == null
            ? null
            : watermarks.addTo(
                context,
                position ->
                    restoredChunks == null
                        ? position
                        : restoredChunks.watermarkOf(readers.chunkOf(reader), position));
    if (chunkRows != null) {
      chunkRows.addTo(reader, context);
    }
    FixedListener.install(
        context,
        () -> readers.backfillOf(reader, marks == null ? BinlogOffset.ofLatest() : marks.high()),
        backfill -> {
          List<EventFix> fixes = new ArrayList<>();
          if (marks != null) {
            fixes.add(marks::follow);
          }
          if (keyOrder != null) {
            fixes.add(keyOrder.addTo(reader, backfill));
          }
          fixes.addAll(forEvents(backfill));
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
