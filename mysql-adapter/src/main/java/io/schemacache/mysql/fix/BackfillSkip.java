package io.schemacache.mysql.fix;

import io.debezium.jdbc.JdbcConnection;
import io.schemacache.internal.reflect.Slot;
import java.util.function.BiPredicate;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.SnapshotSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.task.MySqlSnapshotSplitReadTask;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSnapshotSplit;
import org.apache.flink.cdc.connectors.mysql.source.utils.hooks.SnapshotPhaseHook;
import org.apache.flink.cdc.connectors.mysql.source.utils.hooks.SnapshotPhaseHooks;

/**
 * Has chosen chunks skip their backfill. Such a chunk reports its low watermark as its high one, so
 * the binlog's reader gives the changes that came while it was read.
 */
final class BackfillSkip {
  private final Slot<SnapshotPhaseHooks> hooks = new Slot<>(SnapshotSplitReader.class, "hooks");
  private final Slot<Object> task = new Slot<>(SnapshotSplitReader.class, "splitSnapshotReadTask");
  private final Slot<Boolean> skipsBackfill =
      new Slot<>(MySqlSnapshotSplitReadTask.class, "isBackfillSkipped");

  BackfillSkip() throws ReflectiveOperationException {}

  /** A chunk's task runs its first hook before it asks whether to skip the backfill. */
  void addTo(SnapshotSplitReader reader, BiPredicate<JdbcConnection, MySqlSnapshotSplit> chosen) {
    SnapshotPhaseHooks users = hooks.get(reader);
    SnapshotPhaseHook usersFirst = users.getPreLowWatermarkAction();
    SnapshotPhaseHooks ours = new SnapshotPhaseHooks();
    ours.setPreLowWatermarkAction(
        (connection, split) -> {
          if (chosen.test(connection, (MySqlSnapshotSplit) split)) {
            skipsBackfill.set(task.get(reader), true);
          }
          if (usersFirst != null) {
            usersFirst.accept(connection, split);
          }
        });
    ours.setPostLowWatermarkAction(users.getPostLowWatermarkAction());
    ours.setPreHighWatermarkAction(users.getPreHighWatermarkAction());
    ours.setPostHighWatermarkAction(users.getPostHighWatermarkAction());
    hooks.set(reader, ours);
  }
}
