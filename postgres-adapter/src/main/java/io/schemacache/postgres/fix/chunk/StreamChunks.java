package io.schemacache.postgres.fix.chunk;

import io.debezium.relational.TableId;
import io.schemacache.internal.fix.FinishedChunks;
import io.schemacache.internal.fix.KeyOrder;
import io.schemacache.postgres.fix.position.CommitOrder;
import io.schemacache.postgres.fix.position.Progress;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.cdc.connectors.base.source.meta.split.FinishedSnapshotSplitInfo;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The finished chunks of a stream's split. */
public final class StreamChunks extends FinishedChunks<Progress> {
  private final PostgresSourceFetchTaskContext context;

  public StreamChunks(
      PostgresSourceFetchTaskContext context, List<FinishedSnapshotSplitInfo> chunks) {
    super(Comparator.comparingLong(watermark -> watermark.commits));
    this.context = context;
    chunks.forEach(
        chunk ->
            add(
                chunk.getTableId(),
                chunk.getSplitId(),
                chunk.getSplitStart(),
                new Progress(chunk.getHighWatermark().getOffset())));
  }

  @Override
  protected @Nullable TableId tableOf(SourceRecord record) {
    return record instanceof CommitOrder.Early ? context.getTableId(record) : null;
  }

  @Override
  protected boolean isBeyond(SourceRecord change, Progress watermark) {
    return !watermark.covers(((CommitOrder.Early) change).place);
  }

  @Override
  protected KeyOrder keysOf(TableId table) {
    return new PostgresKeyOrder(
        context,
        table,
        context.getSplitType(context.getDatabaseSchema().tableFor(table)).getFieldNames().get(0));
  }
}
