package io.schemacache.internal.log;

import io.debezium.relational.RelationalDatabaseSchema;
import io.debezium.relational.TableId;
import org.jspecify.annotations.Nullable;

/**
 * Has one reader's snapshot rows built by the same plans as its log's. A reader has one chunk at a
 * time, and reads no log meanwhile.
 */
public final class ChunkPlans {
  private final Supervisor supervisor;

  /** Null while the plans are off. */
  private volatile @Nullable StructRules rules;

  private volatile boolean structsStayPrivate;
  private Runnable end = () -> {};

  public ChunkPlans(Supervisor supervisor) {
    this.supervisor = supervisor;
  }

  /** Takes whether no user's code will see the structs. */
  public void turnOn(StructRules rules, boolean structsStayPrivate) {
    this.structsStayPrivate = structsStayPrivate;
    this.rules = rules;
  }

  /** Plans a table whose chunk is about to be read, on this thread. */
  public void start(RelationalDatabaseSchema database, TableId table) {
    StructRules current = rules;
    if (current == null || !supervisor.mayRun()) {
      return;
    }
    try {
      StructPlans plans = StructPlans.forChunk(database, current, supervisor, structsStayPrivate);
      plans.plan(table);
      end = plans::dropAll;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      supervisor.cannotHook(e);
    }
  }

  /** Lets go of the plan and of the chunk's last row, and leaves the backfill to stock. */
  public void end() {
    end.run();
    end = () -> {};
  }
}
