package io.schemacache.postgres.fix.chunk;

import io.schemacache.postgres.fix.value.ChunkQuery;
import org.apache.flink.cdc.connectors.base.source.meta.split.SnapshotSplit;
import org.apache.flink.cdc.connectors.base.source.reader.external.FetchTask;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresScanFetchTask;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Stock's task for a chunk, with our {@link ChunkQuery} if that has a place. */
public class ChunkTask extends PostgresScanFetchTask {
  private final @Nullable ChunkQuery query;

  public ChunkTask(SnapshotSplit chunk, @Nullable ChunkQuery query) {
    super(chunk);
    this.query = query;
  }

  /**
   * If a job is stopped just before a chunk, Debezium connects anew and stock never closes that
   * connection. Its transaction would keep a lock on the table, which the next migration waits for.
   */
  @Override
  public void execute(FetchTask.Context context) throws Exception {
    try {
      super.execute(context);
    } finally {
      IOUtils.closeQuietly(((PostgresSourceFetchTaskContext) context).getConnection()::rollback);
    }
  }

  @Override
  protected void executeDataSnapshot(FetchTask.Context context) throws Exception {
    if (query == null) {
      super.executeDataSnapshot(context);
    } else {
      query.around(
          (PostgresSourceFetchTaskContext) context,
          snapshotSplit.getTableId(),
          () -> super.executeDataSnapshot(context));
    }
  }
}
