package io.schemacache.mysql;

import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.log.ChunkPlans;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.internal.source.ReaderAdditions;
import io.schemacache.internal.source.RecordUse;
import io.schemacache.mysql.binlog.BinlogSession;
import io.schemacache.mysql.binlog.MySqlStructRules;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/** What this adapter adds to one reader. It links to the connector only inside its guards. */
final class MySqlAdditions implements ReaderAdditions {
  /** The plans' name in options and metrics. */
  static final String PLANS = "binlog";

  private final Supervisor supervisor;
  private final ChunkPlans chunks;

  /** Why the split readers are not ours. */
  private @Nullable Throwable failure;

  private volatile boolean planned;
  private volatile boolean structsStayPrivate;

  /** Registers the metrics, which stay at 0 until a binlog reader has the plans. */
  MySqlAdditions(Subtask subtask, MetricGroup metrics) {
    supervisor = new Supervisor(PLANS, subtask);
    supervisor.register(metrics);
    chunks = new ChunkPlans(supervisor);
  }

  @Override
  public <T, S extends SourceSplit> SourceReader<T, S> fix(
      SourceReader<T, S> reader, RecordUse use, Fixes fixes) {
    try {
      return HookedSplitReader.install(reader, use, fixes, chunks, this::plan).watch(reader);
    } catch (ReflectiveOperationException | LinkageError e) {
      failure = e;
      fixes.turnAllOff(e);
      return reader;
    }
  }

  @Override
  public String speedUp(RecordUse use) {
    structsStayPrivate = !use.destination.isUsersCode();
    return supervisor.start(
        () -> {
          if (failure != null) {
            throw new ReflectiveOperationException(failure);
          }
          planned = true;
          chunks.turnOn(new MySqlStructRules(), !use.destination.isUsersCode());
        });
  }

  private void plan(Object taskContext) {
    if (planned) {
      BinlogSession.attach(taskContext, supervisor, structsStayPrivate);
    }
  }
}
