package io.schemacache.mysql;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.fix.LogBatches;
import io.schemacache.internal.log.ChunkPlans;
import io.schemacache.internal.log.SplitReaderAccess;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.source.RecordUse;
import io.schemacache.mysql.fix.MySqlFixes;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.BinlogSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.SnapshotSplitReader;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;
import org.apache.flink.cdc.connectors.mysql.source.reader.MySqlSplitReader;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.SourceRecords;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsAddition;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.jspecify.annotations.Nullable;

/**
 * The connector's split reader, with our fixes and plans in each of Debezium's readers before that
 * connects. Stock makes and starts such a reader in one step, so this has it made a moment earlier.
 */
@SuppressWarnings("try") // The connector declares close().
final class HookedSplitReader extends MySqlSplitReader {
  private Members members;
  private MySqlFixes fixes;
  private Consumer<Object> plans;

  /** The split that stock's next reader of the binlog stands for. */
  private @Nullable MySqlBinlogSplit waitingLog;

  /** The way for the batches of the binlog's reader, and that split's id. */
  private @Nullable LogBatches batches;

  private String logSplit;

  /** Never runs: an instance is a copy of stock's. */
  @SuppressWarnings({"NullAway.Init", "UnusedMethod"})
  private HookedSplitReader() {
    super(null, 0, null, null);
  }

  /**
   * Hooks into a reader that has not started.
   *
   * @param plans gets the {@code StatefulTaskContext} of each reader of the binlog split, on the
   *     binlog thread and before the first event
   */
  static MySqlFixes install(
      SourceReader<?, ?> reader,
      RecordUse use,
      Fixes report,
      ChunkPlans chunks,
      Consumer<Object> plans)
      throws ReflectiveOperationException {
    Members members = new Members();
    MySqlFixes fixes =
        new MySqlFixes(
            Fields.read(reader, "sourceConfig", MySqlSourceConfig.class), report, use, chunks);
    SplitReaderAccess.replace(
        reader,
        stock -> {
          HookedSplitReader ours = Copies.subclass(stock, HookedSplitReader.class);
          ours.members = members;
          ours.fixes = fixes;
          ours.plans = plans;
          return ours;
        });
    return fixes;
  }

  @Override
  public void handleSplitsChanges(SplitsChange<MySqlSplit> change) {
    super.handleSplitsChanges(
        change instanceof SplitsAddition
            ? new SplitsAddition<>(
                change.splits().stream().map(this::forStock).collect(Collectors.toList()))
            : change);
  }

  private MySqlSplit forStock(MySqlSplit split) {
    if (split.isSnapshotSplit()) {
      return fixes.forStock(split.asSnapshotSplit());
    }
    waitingLog = split.asBinlogSplit();
    return fixes.forStock(waitingLog);
  }

  /**
   * An idle reader turns to the binlog first. Otherwise, it and a binlog reader turn to a waiting
   * chunk.
   */
  @Override
  public RecordsWithSplitIds<SourceRecords> fetch() throws IOException {
    Object current = members.current.orNull(this);
    if (current instanceof SnapshotSplitReader) {
      return fixes.fetchChunk(this, super::fetch);
    }
    if (current == null && !members.binlogSplits.get(this).isEmpty()) {
      MySqlBinlogSplit split = requireNonNull(waitingLog);
      logSplit = split.splitId();
      batches = fixes.addTo((BinlogSplitReader) make(members.makeBinlogReader), split, plans);
    } else if (!members.chunks.get(this).isEmpty()) {
      fixes.addTo((SnapshotSplitReader) make(members.makeChunkReader));
    }
    return batches == null
        ? super.fetch()
        : batches.amend(super.fetch(), logSplit, SourceRecords::getSourceRecordList);
  }

  private Object make(Method getter) {
    return requireNonNull(Forwarding.invoke(getter, this));
  }

  /** The private members of the split reader and of its two readers. */
  private static final class Members {
    final Slot<Object> current = new Slot<>(MySqlSplitReader.class, "currentReader");

    final Slot<Collection<?>> chunks = new Slot<>(MySqlSplitReader.class, "snapshotSplits");
    final Slot<Collection<?>> binlogSplits = new Slot<>(MySqlSplitReader.class, "binlogSplits");
    final Method makeChunkReader = Fields.method(MySqlSplitReader.class, "getSnapshotSplitReader");
    final Method makeBinlogReader = Fields.method(MySqlSplitReader.class, "getBinlogSplitReader");

    Members() throws ReflectiveOperationException {}
  }
}
