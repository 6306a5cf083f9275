package io.schemacache.internal.plan;

import io.schemacache.HandOverReason;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.runtime.Counters;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Names each handed-over table and its reason once, up to a cap. Thread-safe. */
final class HandOvers {
  private static final Logger LOG = LoggerFactory.getLogger(Stage.class);
  private static final int MAX_LINES = 100;

  private final Counters counters;
  private final Set<List<Object>> named = ConcurrentHashMap.newKeySet();

  private final RecentHandOvers recent = new RecentHandOvers(System::nanoTime);
  volatile @Nullable HandOver last;

  HandOvers(Counters counters) {
    this.counters = counters;
  }

  /**
   * Returns a line for each table that has had a hand-over lately, or one if the fast path is off.
   */
  List<String> describe(@Nullable HandOverReason off) {
    return off == null
        ? recent.describe()
        : Collections.singletonList("Every table: " + off + ". " + off.remedy());
  }

  /** Counts a hand-over of a record of {@code table}, which may be a topic's name. */
  void countAndLog(HandOver handOver, @Nullable Object table) {
    // What is kept has no failure, which may hold row values.
    HandOver kept = new HandOver(handOver.reason, handOver.detail);
    last = kept;
    recent.add(table, kept);
    boolean first = counters.increment(handOver.reason) == 1;
    boolean isNew = named.size() < MAX_LINES && named.add(Arrays.asList(table, handOver.reason));
    Throwable failure = handOver.getCause();
    if (first && failure != null) {
      LOG.warn(
          "Schema Cache handed a record of table {} to the delegate: FAILURE. The events are the"
              + " delegate's own. If the job goes on, please report this.",
          table,
          Failures.withoutMessages(failure));
    } else if (first || isNew) {
      LOG.info(
          "Schema Cache handed a record of table {} to the delegate: {} {}",
          table,
          kept.getMessage(),
          named.size() < MAX_LINES
              ? "Further ones of this table are only counted."
              : "No further tables will be named.");
    }
  }
}
