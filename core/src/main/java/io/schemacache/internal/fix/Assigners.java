package io.schemacache.internal.fix;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import java.util.Optional;

/** The way to the parts of either connector's enumerator that hand out its splits. */
public final class Assigners {

  private Assigners() {}

  /** Returns the assigner of chunks, or nothing unless the job goes from a snapshot to the log. */
  public static Optional<Object> ofChunksBeforeLog(Object enumerator)
      throws ReflectiveOperationException {
    Object all = ofAllSplits(enumerator);
    return all.getClass().getSimpleName().endsWith("HybridSplitAssigner")
        ? Optional.of(Fields.read(all, "snapshotSplitAssigner", Object.class))
        : Optional.empty();
  }

  static Object ofAllSplits(Object enumerator) throws ReflectiveOperationException {
    return Fields.read(Forwarding.targetOf(enumerator), "splitAssigner", Object.class);
  }
}
