package io.schemacache.mysql;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.log.ChunkPlans;
import io.schemacache.internal.log.SplitReaderAccess;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.source.RecordUse;
import io.schemacache.mysql.fix.FixedListener;
import io.schemacache.mysql.fix.MySqlFixes;
import io.schemacache.mysql.fix.SecondChunk;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.BinlogSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.SnapshotSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.reader.MySqlSplitReader;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.SourceRecords;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsAddition;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;

/**
 * The connector's split reader, with our fixes and plans in each of Debezium's readers before that
 * connects. Stock makes and starts such a reader in one step, so this has it made a moment earlier.
 */
@SuppressWarnings("try") // The connector declares close().
final class HookedSplitReader extends MySqlSplitReader {
  private Members members;
  private MySqlFixes fixes;
  private Consumer<Object> plans;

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
  static void install(
      SourceReader<?, ?> reader,
      RecordUse use,
      Fixes report,
      ChunkPlans chunks,
      Consumer<Object> plans)
      throws ReflectiveOperationException {
    Members members = new Members();
    MySqlFixes fixes = new MySqlFixes(report, use.declaresTables, chunks);
    SplitReaderAccess.replace(
        reader,
        stock -> {
          HookedSplitReader ours = Copies.subclass(stock, HookedSplitReader.class);
          ours.members = members;
          ours.fixes = fixes;
          ours.plans = plans;
          return ours;
        });
  }

  @Override
  public void handleSplitsChanges(SplitsChange<MySqlSplit> change) {
    super.handleSplitsChanges(
        change instanceof SplitsAddition
            ? new SplitsAddition<>(
                change.splits().stream().map(fixes::amend).collect(Collectors.toList()))
            : change);
  }

  /**
   * An idle reader turns to the binlog first. Otherwise, it and a binlog reader turn to a waiting
   * chunk.
   */
  @Override
  public RecordsWithSplitIds<SourceRecords> fetch() throws IOException {
    Object current = members.current.orNull(this);
    if (current instanceof SnapshotSplitReader) {
      return SecondChunk.alone(members.chunks.get(this), super::fetch);
    }
    if (current == null && !members.binlogSplits.get(this).isEmpty()) {
      StatefulTaskContext context = members.binlogContext.get(make(members.makeBinlogReader));
      FixedListener.install(
          context,
          () -> fixes.forEvents(context, false),
          () -> {
            startKeepAlive(context);
            plans.accept(context);
          });
    } else if (!members.chunks.get(this).isEmpty()) {
      SnapshotSplitReader reader = (SnapshotSplitReader) make(members.makeChunkReader);
      StatefulTaskContext context = members.chunkContext.get(reader);
      fixes.addTo(reader, context);
      FixedListener.install(
          context, () -> fixes.forEvents(context, true), () -> startKeepAlive(context));
    }
    return super.fetch();
  }

  /**
   * Debezium waits up to five seconds to see this thread, which the client would start a moment
   * later. A short backfill ends it before Debezium looks again, and closing the reader then waits.
   */
  private void startKeepAlive(StatefulTaskContext context) {
    if (context.getBinaryLogClient().isKeepAlive()) {
      Forwarding.invoke(members.startKeepAlive, context.getBinaryLogClient());
    }
  }

  private Object make(Method getter) {
    return requireNonNull(Forwarding.invoke(getter, this));
  }

  /** The private members of the split reader and of its two readers. */
  private static final class Members {
    final Slot<Object> current = new Slot<>(MySqlSplitReader.class, "currentReader");

    final Slot<Collection<?>> chunks = new Slot<>(MySqlSplitReader.class, "snapshotSplits");
    final Slot<Collection<?>> binlogSplits = new Slot<>(MySqlSplitReader.class, "binlogSplits");
    final Slot<StatefulTaskContext> chunkContext =
        new Slot<>(SnapshotSplitReader.class, "statefulTaskContext");
    final Slot<StatefulTaskContext> binlogContext =
        new Slot<>(BinlogSplitReader.class, "statefulTaskContext");
    final Method makeChunkReader = Fields.method(MySqlSplitReader.class, "getSnapshotSplitReader");
    final Method makeBinlogReader = Fields.method(MySqlSplitReader.class, "getBinlogSplitReader");

    final Method startKeepAlive = Fields.method(BinaryLogClient.class, "spawnKeepAliveThread");

    Members() throws ReflectiveOperationException {}
  }
}
