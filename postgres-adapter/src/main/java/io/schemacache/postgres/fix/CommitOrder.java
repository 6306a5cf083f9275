package io.schemacache.postgres.fix;

import io.debezium.connector.postgresql.SourceInfo;
import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.PostgresReplicationConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import io.debezium.pipeline.DataChangeEvent;
import io.debezium.pipeline.EventDispatcher;
import io.debezium.pipeline.spi.ChangeEventCreator;
import io.schemacache.internal.reflect.Slot;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.function.LongSupplier;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.apache.flink.cdc.connectors.postgres.source.offset.PostgresOffset;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Places a change at its transaction's commit, which is when a snapshot begins to see it.
 *
 * <p>Stock compares the change's own LSN with a chunk's watermark, or with the restored offset if
 * there was no snapshot. So it drops a change that was made before that point and committed after
 * it. 3.5 and 3.6 have the fault, and upstream has no fix.
 */
final class CommitOrder {
  private final Slot<ChangeEventCreator> creator =
      new Slot<>(EventDispatcher.class, "changeEventCreator");

  private final Slot<Lsn> end = new Slot<>(PostgresReplicationConnection.class, "endingPos");

  CommitOrder() throws ReflectiveOperationException {}

  /** Returns the position by which stock's filter is to judge a change of the stream. */
  Offset positionOf(SourceRecord change) {
    // A watermark covers the commits that start before it, and stock asks what is after it.
    return change instanceof Early
        ? PostgresOffset.of(
            Collections.singletonMap(SourceInfo.LSN_KEY, ((Early) change).commit + 1))
        : PostgresOffset.NO_STOPPING_OFFSET;
  }

  /** Marks the stream's changes that some chunk may hold already. */
  MessageFix forStream(PostgresSourceFetchTaskContext context, StreamSplit split) {
    long lastWatermark =
        split.getFinishedSnapshotSplitInfos().stream()
            .mapToLong(chunk -> lsnOf(chunk.getHighWatermark()))
            .max()
            .orElse(0);
    Transactions transactions = new Transactions(() -> Long.MAX_VALUE);
    creator.set(
        context.getEventDispatcher(),
        record ->
            new DataChangeEvent(
                transactions.commit < lastWatermark
                    ? new Early(record, transactions.commit)
                    : record));
    return transactions;
  }

  /**
   * Keeps a chunk's backfill from taking the first changes of a transaction that commits after the
   * chunk's watermark. The stream gives that whole.
   */
  MessageFix forBackfill(PostgresSourceFetchTaskContext context) {
    ReplicationConnection replication = context.getReplicationConnection();
    return new Transactions(() -> end.get(replication).asLong());
  }

  private static long lsnOf(Offset offset) {
    return ((PostgresOffset) offset).getLsn().asLong();
  }

  /** Follows the current transaction's commit, and drops those from a position on. */
  private static final class Transactions implements MessageFix {
    private final LongSupplier end;
    private boolean beyond;
    long commit = Long.MAX_VALUE;

    Transactions(LongSupplier end) {
      this.end = end;
    }

    @Override
    public boolean drops(byte type, ByteBuffer message, long lsn) {
      if (type == 'B') {
        commit = MessageFix.commitLsnOf(message);
        beyond = commit >= end.getAsLong();
      }
      return beyond && MessageFix.isChange(type);
    }
  }

  /** A change that was committed before the snapshot's end. */
  private static final class Early extends SourceRecord {
    final long commit;

    Early(SourceRecord record, long commit) {
      super(
          record.sourcePartition(),
          record.sourceOffset(),
          record.topic(),
          record.kafkaPartition(),
          record.keySchema(),
          record.key(),
          record.valueSchema(),
          record.value(),
          record.timestamp(),
          record.headers());
      this.commit = commit;
    }
  }
}
