package io.schemacache.postgres.fix;

import static java.util.Objects.requireNonNull;

import java.util.function.UnaryOperator;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.base.source.meta.split.SnapshotSplit;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.cdc.connectors.base.source.reader.external.FetchTask;
import org.jspecify.annotations.Nullable;

/**
 * Reads a chunk, skips its backfill, and reports an earlier watermark than stock would. The stream
 * then repeats the table's changes from there, which leaves a keyed sink right.
 */
final class EarlierWatermark extends ChunkTask {
  private final UnaryOperator<Offset> choice;
  private @Nullable Offset watermark;

  /** Takes a function from the chunk's low watermark to the one to report. */
  EarlierWatermark(SnapshotSplit chunk, @Nullable ChunkQuery query, UnaryOperator<Offset> choice) {
    super(chunk, query);
    this.choice = choice;
  }

  @Override
  protected void dispatchLowWaterMarkEvent(
      FetchTask.Context context, SourceSplitBase chunk, Offset low) throws Exception {
    watermark = choice.apply(low);
    super.dispatchLowWaterMarkEvent(context, chunk, low);
  }

  @Override
  protected void dispatchHighWaterMarkEvent(
      FetchTask.Context context, SourceSplitBase chunk, Offset high) throws Exception {
    super.dispatchHighWaterMarkEvent(context, chunk, requireNonNull(watermark));
  }

  @Override
  protected StreamSplit createBackfillStreamSplit(Offset low, Offset high) {
    return super.createBackfillStreamSplit(low, low);
  }
}
