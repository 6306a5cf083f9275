package io.schemacache.postgres.fix.position;

import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.PostgresReplicationConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import io.debezium.pipeline.DataChangeEvent;
import io.debezium.pipeline.EventDispatcher;
import io.debezium.pipeline.spi.ChangeEventCreator;
import io.schemacache.internal.fix.LogBatches;
import io.schemacache.internal.fix.Marked;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.postgres.fix.reader.MessageFix;
import io.schemacache.postgres.fix.reader.Place;
import io.schemacache.postgres.fix.reader.StreamFixes;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.base.source.meta.split.FinishedSnapshotSplitInfo;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.apache.flink.cdc.connectors.postgres.source.offset.PostgresOffset;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Places a change at its transaction's commit, which is when a snapshot begins to see it.
 *
 * <p>Stock compares the change's own LSN with a chunk's watermark, or with the restored offset if
 * there was no snapshot. So it drops a change that was made before that point and committed after
 * it. 3.5 and 3.6 have the fault, and upstream has no fix.
 */
public final class CommitOrder {
  private final Slot<ChangeEventCreator> creator =
      new Slot<>(EventDispatcher.class, "changeEventCreator");
  private final Slot<Lsn> end = new Slot<>(PostgresReplicationConnection.class, "endingPos");

  public CommitOrder() throws ReflectiveOperationException {}

  /**
   * Marks the stream's changes that some chunk may hold already.
   *
   * @param fixes null if no decoder of ours follows the commits, so that a change's own LSN must do
   */
  public void markEarly(
      PostgresSourceFetchTaskContext context,
      List<FinishedSnapshotSplitInfo> chunks,
      @Nullable StreamFixes fixes) {
    List<Progress> watermarks =
        chunks.stream()
            .map(chunk -> new Progress(chunk.getHighWatermark().getOffset()))
            .collect(Collectors.toList());
    long last = watermarks.stream().mapToLong(each -> each.commits).max().orElse(0);
    // Adding a table moves the others' watermarks up to the stream's offset.
    long[] inPart =
        watermarks.stream()
            .mapToLong(each -> each.transaction)
            .filter(id -> id >= 0)
            .distinct()
            .sorted()
            .toArray();
    if (fixes != null) {
      fixes.needCommitsBefore(() -> last);
    }
    creator.set(
        context.getEventDispatcher(),
        record -> {
          Place place = fixes != null ? fixes.place : atOwnLsn(record);
          boolean early =
              place.commit < last || Arrays.binarySearch(inPart, place.transaction) >= 0;
          return new DataChangeEvent(
              early && LogBatches.isChange(record) ? new Early(record, place.copy()) : record);
        });
  }

  /**
   * Keeps a chunk's backfill from taking the first changes of a transaction that commits after the
   * chunk's watermark. The stream gives that whole.
   */
  public void endBackfill(PostgresSourceFetchTaskContext context, StreamFixes fixes) {
    ReplicationConnection replication = context.getReplicationConnection();
    LongSupplier watermark = () -> end.get(replication).asLong();
    fixes.needCommitsBefore(watermark);
    fixes.add((type, place) -> MessageFix.isChange(type) && place.commit >= watermark.getAsLong());
  }

  private static Place atOwnLsn(SourceRecord record) {
    Place place = new Place();
    place.commit = PostgresOffset.of(record).getLsn().asLong() - 1;
    return place;
  }

  /** A change that was committed before the snapshot's end. */
  public static final class Early extends Marked {
    public final Place place;

    Early(SourceRecord record, Place place) {
      super(record);
      this.place = place;
    }
  }
}
