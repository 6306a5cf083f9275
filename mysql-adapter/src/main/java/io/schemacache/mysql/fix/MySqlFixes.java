package io.schemacache.mysql.fix;

import io.schemacache.internal.fix.ChunkBounds;
import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.log.ChunkPlans;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.SnapshotSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.FinishedSnapshotSplitInfo;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.jspecify.annotations.Nullable;

/** The fixes of one MySQL reader, and where each takes hold. */
public final class MySqlFixes {
  private final @Nullable RestoreInsideEvent restore;
  private final @Nullable ChunkKeyOrder chunkKeys;
  private final @Nullable BackfillWithoutGtids backfill;
  private final @Nullable ChunkRows chunkRows;
  private final List<EventFix.Factory> eventFixes = new ArrayList<>();
  private final List<Consumer<StatefulTaskContext>> readerFixes = new ArrayList<>();

  /**
   * Turns on each fix that has a place in this release.
   *
   * @param declared whether the rows will be written by their tables' declared types
   */
  public MySqlFixes(Fixes fixes, boolean declared, ChunkPlans plans) {
    MySqlValues.Installer values =
        fixes.turnOn("values", () -> new MySqlValues.Installer(declared));
    chunkRows =
        values == null ? null : fixes.turnOn("snapshot-values", () -> new ChunkRows(values, plans));
    restore = fixes.turnOn("restore-inside-event", RestoreInsideEvent::new);
    chunkKeys = fixes.turnOn(ChunkBounds.NAME, ChunkKeyOrder::new);
    fixes.turnOn("second-chunk");
    backfill = fixes.turnOn("backfill-without-gtids", BackfillWithoutGtids::new);
    Stream.of(
            fixes.<EventFix.Factory>turnOn("compressed-transaction", CompressedTransaction::new),
            fixes.<EventFix.Factory>turnOn("partial-json", PartialJson::new),
            fixes.<EventFix.Factory>turnOn("xa-rollback", XaTransactions::factory),
            fixes.<EventFix.Factory>turnOn("partial-image", PartialImage::new))
        .filter(Objects::nonNull)
        .forEach(eventFixes::add);
    Stream.<@Nullable Consumer<StatefulTaskContext>>of(
            values,
            fixes.turnOn("negative-time", NegativeTime::new),
            fixes.turnOn("altered-columns", AlteredColumns.Installer::new))
        .filter(Objects::nonNull)
        .forEach(readerFixes::add);
  }

  /** Returns the split that the split reader is to read. Checkpoints keep the original. */
  public MySqlSplit amend(MySqlSplit split) {
    if (split.isSnapshotSplit()) {
      return split;
    }
    MySqlBinlogSplit binlog = split.asBinlogSplit();
    List<FinishedSnapshotSplitInfo> chunks = binlog.getFinishedSnapshotSplitInfos();
    BinlogOffset start = binlog.getStartingOffset();
    if (backfill != null) {
      start = backfill.earliest(start, chunks);
    }
    if (chunkKeys != null) {
      chunks = chunkKeys.merge(chunks);
    }
    if (restore != null) {
      start = restore.amend(start);
      chunks = chunks.stream().map(restore::amend).collect(Collectors.toList());
    }
    return new MySqlBinlogSplit(
        binlog.splitId(),
        start,
        binlog.getEndingOffset(),
        chunks,
        binlog.getTableSchemas(),
        chunks.size(),
        binlog.isSuspended());
  }

  /** Fixes a reader of chunks that has not started. */
  public void addTo(SnapshotSplitReader reader, StatefulTaskContext context) {
    if (chunkRows != null) {
      chunkRows.addTo(reader, context);
    }
    if (chunkKeys != null) {
      chunkKeys.addTo(reader);
    }
    if (backfill != null) {
      backfill.addTo(reader);
    }
  }

  /**
   * Fixes a binlog client that has just connected, and returns the fixes for its events.
   *
   * @param backfill whether the client reads what changed while one chunk was read
   */
  public List<EventFix> forEvents(StatefulTaskContext context, boolean backfill) {
    readerFixes.forEach(fix -> fix.accept(context));
    return eventFixes.stream()
        .map(factory -> factory.create(context, backfill))
        .collect(Collectors.toList());
  }
}
