package io.schemacache.mysql;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import org.apache.flink.cdc.common.event.TableId;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts hand-overs by reason, and logs the first of each. Thread-safe. */
final class HandOvers {
  private static final Logger LOG = LoggerFactory.getLogger(CachingDeserializer.class);

  private final AtomicLongArray counts = new AtomicLongArray(HandOverReason.values().length);

  /** Counts a hand-over whose reason has been logged already. Returns the new count. */
  @SuppressWarnings("EnumOrdinal")
  long count(HandOverReason reason) {
    return counts.incrementAndGet(reason.ordinal());
  }

  /** Counts a hand-over. {@code detail} must hold no row values, and so no exception's message. */
  void countAndLog(HandOverReason reason, @Nullable TableId table, String detail) {
    if (count(reason) == 1) {
      LOG.info(
          "Schema Cache handed a record of table {} to the delegate: {} ({}). Further hand-overs for this reason are only counted.",
          table == null ? "(unknown)" : table,
          reason,
          detail);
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
