package io.schemacache.postgres.fix.chunk;

import static java.util.Objects.requireNonNull;

import io.debezium.data.Envelope;
import io.schemacache.internal.fix.KeyOrder;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.postgres.fix.PostgresFixes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.connectors.base.config.JdbcSourceConfig;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.base.source.meta.split.SnapshotSplit;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.apache.flink.cdc.connectors.postgres.source.offset.PostgresOffset;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Stock's context for a split, with {@link KeyOrder} in place of its comparison of keys. A chunk's
 * backfill is applied at its end, so that its keys are placed together.
 */
public class FixedContext extends PostgresSourceFetchTaskContext {
  private final List<SourceRecord> backfill = new ArrayList<>();
  private @Nullable Map<Struct, SourceRecord> rows;
  private @Nullable SnapshotSplit chunk;
  private final boolean filtersStream;

  public FixedContext(JdbcSourceConfig config, PostgresDialect dialect, PostgresFixes fixes) {
    super(config, dialect);
    this.filtersStream = fixes.filtersStream();
  }

  /** Notes the split that is about to be read. */
  public final void reading(SourceSplitBase split) {
    chunk = split.isSnapshotSplit() ? split.asSnapshotSplit() : null;
  }

  /** With this position, stock's filter lets every change of a captured table pass. */
  @Override
  public final Offset getStreamOffset(SourceRecord change) {
    return filtersStream ? PostgresOffset.NO_STOPPING_OFFSET : super.getStreamOffset(change);
  }

  @Override
  public final boolean isRecordBetween(SourceRecord change, Object[] start, Object[] end) {
    return chunk != null || super.isRecordBetween(change, start, end);
  }

  @Override
  public final void rewriteOutputBuffer(Map<Struct, SourceRecord> buffer, SourceRecord change) {
    rows = buffer;
    if (Envelope.operationFor(change) == Envelope.Operation.TRUNCATE) {
      buffer.clear();
      backfill.clear();
      return;
    }
    backfill.add(change);
    if (backfill.size() >= 1_000) {
      applyBackfill();
    }
  }

  /** Stock calls this at a chunk's end, with a view of its rows. */
  @Override
  public final List<SourceRecord> formatMessageTimestamp(Collection<SourceRecord> chunksRows) {
    Throwable failure = getErrorHandler().getProducerThrowable();
    if (failure != null) {
      // Stock marks the end of a backfill that has failed too.
      throw new IllegalStateException("A chunk's backfill has failed", failure);
    }
    applyBackfill();
    rows = null;
    return super.formatMessageTimestamp(chunksRows);
  }

  private void applyBackfill() {
    SnapshotSplit current = requireNonNull(chunk);
    KeyOrder keys =
        new PostgresKeyOrder(
            this, current.getTableId(), current.getSplitKeyType().getFieldNames().get(0));
    try {
      for (SourceRecord change :
          keys.within(backfill, current.getSplitStart(), current.getSplitEnd())) {
        super.rewriteOutputBuffer(requireNonNull(rows), change);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(
          "Schema Cache could not find the chunk of some changes", Failures.withoutMessages(e));
    }
    backfill.clear();
  }
}
