package io.schemacache.mysql.fix.reader;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import io.debezium.pipeline.source.spi.ChangeEventSource;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.mysql.fix.statement.ChunkHorizon;
import io.schemacache.mysql.fix.xa.XaNotes;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.BinlogSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.SnapshotSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.FinishedSnapshotSplitInfo;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSnapshotSplit;

/** The private members of Debezium's two readers that the fixes need. */
public final class ReaderAccess {
  private final Slot<StatefulTaskContext> chunkContext =
      new Slot<>(SnapshotSplitReader.class, "statefulTaskContext");
  private final Slot<StatefulTaskContext> logContext =
      new Slot<>(BinlogSplitReader.class, "statefulTaskContext");
  private final Slot<ChangeEventSource.ChangeEventSourceContext> chunkTask =
      new Slot<>(SnapshotSplitReader.class, "changeEventSourceContext");
  private final Slot<ChangeEventSource.ChangeEventSourceContext> logTask =
      new Slot<>(BinlogSplitReader.class, "changeEventSourceContext");
  private final Slot<MySqlSnapshotSplit> chunk =
      new Slot<>(SnapshotSplitReader.class, "currentSnapshotSplit");

  private final Slot<String> gtid =
      new Slot<>(io.debezium.connector.mysql.SourceInfo.class, "currentGtid");
  private final OutgoingRecords records = new OutgoingRecords();
  private final Method startKeepAlive =
      Fields.method(BinaryLogClient.class, "spawnKeepAliveThread");

  /** From 3.5, a job with no backfill gets every change from the log's start on. */
  public final boolean repeatsWithoutBackfill =
      Stream.of(BinlogSplitReader.class.getDeclaredFields())
          .anyMatch(field -> field.getName().equals("isBackfillSkipped"));

  public ReaderAccess() throws ReflectiveOperationException {}

  public StatefulTaskContext contextOf(SnapshotSplitReader reader) {
    return chunkContext.get(reader);
  }

  public StatefulTaskContext contextOf(BinlogSplitReader reader) {
    return logContext.get(reader);
  }

  public BinlogReading backfillOf(SnapshotSplitReader reader, BinlogOffset watermark) {
    return new BinlogReading(
        contextOf(reader),
        chunkTask.get(reader),
        records,
        watermark,
        XaNotes.NONE,
        horizonOf(contextOf(reader), Collections.emptyList()));
  }

  public BinlogReading readingOf(
      BinlogSplitReader reader, XaNotes restored, List<FinishedSnapshotSplitInfo> chunks) {
    return new BinlogReading(
        contextOf(reader),
        logTask.get(reader),
        records,
        null,
        restored,
        horizonOf(contextOf(reader), chunks));
  }

  public MySqlSnapshotSplit chunkOf(SnapshotSplitReader reader) {
    return chunk.get(reader);
  }

  /**
   * Debezium waits up to five seconds to see this thread, which the client would start a moment
   * later. A short backfill ends it before Debezium looks again, and closing the reader then waits.
   */
  public void startKeepAlive(StatefulTaskContext context) {
    if (context.getBinaryLogClient().isKeepAlive()) {
      Forwarding.invoke(startKeepAlive, context.getBinaryLogClient());
    }
  }

  private ChunkHorizon horizonOf(
      StatefulTaskContext context, List<FinishedSnapshotSplitInfo> chunks) {
    return new ChunkHorizon(
        context, chunks, () -> gtid.orNull(context.getOffsetContext().getSource()));
  }
}
