package io.schemacache.postgres.fix.chunk;

import io.schemacache.postgres.fix.value.ChunkQuery;
import java.util.function.Supplier;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.base.source.meta.split.SnapshotSplit;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.base.source.reader.external.FetchTask;
import org.jspecify.annotations.Nullable;

/**
 * Reads a chunk that has no backfill, and reports an earlier watermark than stock would. The stream
 * then repeats the table's changes from there, which leaves a keyed sink right.
 */
public final class EarlierWatermark extends ChunkTask {
  private final Supplier<Offset> watermark;

  public EarlierWatermark(
      SnapshotSplit chunk, @Nullable ChunkQuery query, Supplier<Offset> watermark) {
    super(chunk, query);
    this.watermark = watermark;
  }

  @Override
  protected void dispatchHighWaterMarkEvent(
      FetchTask.Context context, SourceSplitBase chunk, Offset high) throws Exception {
    super.dispatchHighWaterMarkEvent(context, chunk, watermark.get());
  }
}
