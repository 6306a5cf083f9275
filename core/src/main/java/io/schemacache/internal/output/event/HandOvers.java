package io.schemacache.internal.output.event;

import io.schemacache.HandOverReason;
import io.schemacache.internal.output.event.row.Outcome.HandOver;
import io.schemacache.internal.reflect.Failures;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts hand-overs by reason, and names each table and reason once, up to a cap. Thread-safe. */
final class HandOvers {
  private static final Logger LOG = LoggerFactory.getLogger(FastPath.class);
  private static final int MAX_LINES = 100;

  private final AtomicLongArray counts = new AtomicLongArray(HandOverReason.values().length);
  private final Set<List<Object>> named = ConcurrentHashMap.newKeySet();

  final RecentHandOvers recent = new RecentHandOvers(System::nanoTime);
  volatile @Nullable HandOver last;

  /** Counts a hand-over whose reason has been logged already. Returns the new count. */
  @SuppressWarnings("EnumOrdinal")
  long count(HandOverReason reason) {
    return counts.incrementAndGet(reason.ordinal());
  }

  /** Counts a hand-over of a record of {@code table}, which may be a topic's name. */
  void countAndLog(HandOver handOver, @Nullable Object table) {
    // What is kept has no failure, which may hold row values.
    HandOver kept = new HandOver(handOver.reason, handOver.detail);
    last = kept;
    recent.add(table, kept);
    boolean first = count(handOver.reason) == 1;
    boolean isNew = named.size() < MAX_LINES && named.add(Arrays.asList(table, handOver.reason));
    if (first && handOver.failure != null) {
      LOG.warn(
          "Schema Cache handed a record of table {} to the delegate: FAILURE. The events are the"
              + " delegate's own. If the job goes on, please report this.",
          table,
          Failures.withoutMessages(handOver.failure));
    } else if (first || isNew) {
      LOG.info(
          "Schema Cache handed a record of table {} to the delegate: {} {}",
          table,
          kept,
          named.size() < MAX_LINES
              ? "Further ones of this table are only counted."
              : "No further tables will be named.");
    }
  }

  @SuppressWarnings("EnumOrdinal")
  Map<HandOverReason, Long> snapshot() {
    Map<HandOverReason, Long> snapshot = new EnumMap<>(HandOverReason.class);
    for (HandOverReason reason : HandOverReason.values()) {
      long count = counts.get(reason.ordinal());
      if (count > 0) {
        snapshot.put(reason, count);
      }
    }
    return snapshot;
  }
}
