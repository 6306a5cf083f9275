package io.schemacache.postgres.fix.position;

import java.lang.reflect.Method;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.jspecify.annotations.Nullable;

/**
 * Has only a checkpoint's own position move the slot. One that was taken in the snapshot has none,
 * and 3.5 and 3.6 then confirm the stream's live position, which no checkpoint holds.
 */
public final class EarlySlotCommit {
  private EarlySlotCommit() {}

  /** Finds the method that our dialect overrides. */
  public static Method findPlace() throws NoSuchMethodException {
    return PostgresDialect.class.getMethod("notifyCheckpointComplete", long.class, Offset.class);
  }

  public static boolean mayCommit(@Nullable Offset offset) {
    return offset != null;
  }
}
