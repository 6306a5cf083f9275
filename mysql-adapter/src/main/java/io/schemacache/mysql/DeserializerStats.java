package io.schemacache.mysql;

import io.schemacache.internal.event.Counts;
import io.schemacache.internal.event.Stats;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** An immutable snapshot of a {@link CachingDeserializer}'s counters. */
public final class DeserializerStats extends Stats {
  DeserializerStats(Counts counts) {
    super(counts);
  }

  /** Returns the number of records handed to the delegate for one reason. */
  public long handOverCount(HandOverReason reason) {
    return handOverCounts().getOrDefault(reason, 0L);
  }

  /** Returns the reasons that have occurred, with their counts. */
  public Map<HandOverReason, Long> handOverCounts() {
    Map<HandOverReason, Long> byReason = new EnumMap<>(HandOverReason.class);
    counts.handOvers.forEach(
        (reason, count) -> byReason.put(HandOverReason.valueOf(reason.name()), count));
    return Collections.unmodifiableMap(byReason);
  }
}
