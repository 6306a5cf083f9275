package io.schemacache.internal.plan;

import io.schemacache.CacheStats;
import io.schemacache.HandOverReason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One stage of a subtask, as its log and metrics show it. */
public interface Stage {
  /** Logs the start-up line, followed by {@code remarks}, unless that has been done. */
  void start(String remarks);

  /** Returns why every record goes to stock's code, or null while the fast path is on. */
  @Nullable HandOverReason offReason();

  /** Returns the size, evictions and invalidations of the store of plans. */
  CacheStats storedPlans();

  /** Returns a line for each table that has had a hand-over lately, or one for all tables. */
  List<String> handedOverTables();
}
