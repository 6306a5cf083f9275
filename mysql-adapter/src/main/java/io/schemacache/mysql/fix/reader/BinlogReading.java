package io.schemacache.mysql.fix.reader;

import io.debezium.pipeline.source.spi.ChangeEventSource;
import io.schemacache.mysql.fix.statement.ChunkHorizon;
import io.schemacache.mysql.fix.xa.XaNotes;
import java.util.function.Function;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * One of Debezium's readers of the binlog, whose split has been submitted: the log's own, or a
 * chunk's backfill.
 */
public final class BinlogReading {
  public final StatefulTaskContext context;

  /**
   * A backfill's high watermark, in which it notes what the log's reader must know. Otherwise null.
   */
  public final @Nullable BinlogOffset watermark;

  /** The XA transactions and the progress that the log's reader starts with. */
  public final XaNotes restored;

  /** A backfill's has no chunks. */
  public final ChunkHorizon horizon;

  private final ChangeEventSource.ChangeEventSourceContext task;
  private final OutgoingRecords records;

  BinlogReading(
      StatefulTaskContext context,
      ChangeEventSource.ChangeEventSourceContext task,
      OutgoingRecords records,
      @Nullable BinlogOffset watermark,
      XaNotes restored,
      ChunkHorizon horizon) {
    this.context = context;
    this.horizon = horizon;
    this.task = task;
    this.records = records;
    this.watermark = watermark;
    this.restored = restored;
  }

  /** False once a backfill has reached its watermark, or the reader is being closed. */
  public boolean isRunning() {
    return task.isRunning();
  }

  /**
   * Has each change and heartbeat go through a function, which returns null to keep it from the
   * queue.
   */
  public void intercept(Function<SourceRecord, @Nullable SourceRecord> function) {
    records.intercept(context.getDispatcher(), function);
  }
}
