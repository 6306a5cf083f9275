package io.schemacache.internal.output.event;

import io.schemacache.CacheStats;
import io.schemacache.HandOverReason;
import io.schemacache.internal.runtime.Counters;
import io.schemacache.internal.runtime.Counters.Count;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An immutable snapshot of a decorator's counters, as each adapter's public statistics offer it.
 */
public abstract class Stats {
  private final Counters counters;
  private final CacheStats plans;
  private final @Nullable HandOverReason offReason;

  protected Stats(Decorator decorator) {
    FastPath fastPath = decorator.fastPath();
    this.counters = fastPath.subtask().counters.snapshot();
    this.plans = fastPath.storedPlans();
    this.offReason = fastPath.offReason();
  }

  /** Returns the number of data changes handed to the delegate. Other records are not counted. */
  public long handOverCount() {
    return counters.handOvers();
  }

  /** Returns the number of records handed to the delegate for one reason. */
  public long handOverCount(HandOverReason reason) {
    return counters.get(reason);
  }

  /** Returns the reasons that have occurred, with their counts. */
  public Map<HandOverReason, Long> handOverCounts() {
    Map<HandOverReason, Long> counts = new EnumMap<>(HandOverReason.class);
    for (HandOverReason reason : HandOverReason.values()) {
      if (counters.get(reason) > 0) {
        counts.put(reason, counters.get(reason));
      }
    }
    return counts;
  }

  /** Returns the number of look-ups that found a usable plan. A record takes one per schema. */
  public long hitCount() {
    return counters.get(Count.PLAN_HITS);
  }

  /** Returns the number of look-ups that inferred a row type. */
  public long missCount() {
    return counters.get(Count.PLAN_MISSES);
  }

  /** Returns the number of tables dropped to stay within the bound. */
  public long evictionCount() {
    return plans.evictionCount();
  }

  /** Returns the number of cached tables dropped by a schema change event. */
  public long invalidationCount() {
    return plans.invalidationCount();
  }

  /** Returns the number of cached tables. */
  public long size() {
    return plans.size();
  }

  /** Returns false if every record goes to the delegate. */
  public boolean isFastPathEnabled() {
    return offReason == null;
  }

  /** Returns the number of records that the fast path served, including those verified. */
  public long fastPathCount() {
    return counters.get(Count.FAST_RECORDS);
  }

  /** Returns the number of records that were compared with the delegate's result. */
  public long verifiedCount() {
    return counters.get(Count.VERIFIED_RECORDS);
  }

  /**
   * Returns the number of comparisons that found a difference. The first ends the fast path, or the
   * plans of the log if it was theirs.
   */
  public long mismatchCount() {
    return counters.get(Count.MISMATCHES);
  }

  /** Lists the counters, and says whether the fast path is on, or why not. */
  @Override
  public String toString() {
    return CacheStats.of(hitCount(), missCount(), 0, evictionCount(), invalidationCount(), size())
        + ", fastPath="
        + fastPathCount()
        + ", handedOver="
        + handOverCounts()
        + ", verified="
        + verifiedCount()
        + ", mismatches="
        + mismatchCount()
        + (offReason == null ? ", fast path on" : ", fast path off: " + offReason);
  }
}
