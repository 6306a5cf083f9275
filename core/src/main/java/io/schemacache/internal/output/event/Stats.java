package io.schemacache.internal.output.event;

import io.schemacache.CacheStats;
import io.schemacache.HandOverReason;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * An immutable snapshot of a decorator's counters, as each adapter's public statistics offer it.
 */
public abstract class Stats {
  private final Counts counts;

  protected Stats(Counts counts) {
    this.counts = counts;
  }

  /**
   * Returns the reasons for hand-overs that have occurred, named as in the metrics, with their
   * counts.
   */
  public Map<String, Long> handOverCountsByName() {
    Map<String, Long> byName = new TreeMap<>();
    counts.handOvers.forEach(
        (reason, count) -> byName.put(reason.name().toLowerCase(Locale.ROOT), count));
    return Collections.unmodifiableMap(byName);
  }

  /** Returns the number of data changes handed to the delegate. Other records are not counted. */
  public long handOverCount() {
    return counts.totalHandOvers();
  }

  /** Returns the number of records handed to the delegate for one reason. */
  public long handOverCount(HandOverReason reason) {
    return counts.handOvers.getOrDefault(reason, 0L);
  }

  /** Returns the reasons that have occurred, with their counts. */
  public Map<HandOverReason, Long> handOverCounts() {
    return counts.handOvers;
  }

  /** Returns the number of look-ups that found a usable plan. A record takes one per schema. */
  public long hitCount() {
    return counts.hits;
  }

  /** Returns the number of look-ups that inferred a row type. */
  public long missCount() {
    return counts.misses;
  }

  /** Returns the number of tables dropped to stay within the bound. */
  public long evictionCount() {
    return counts.evictions;
  }

  /** Returns the number of cached tables dropped by a schema change event. */
  public long invalidationCount() {
    return counts.invalidations;
  }

  /** Returns the number of cached tables. */
  public long size() {
    return counts.tables;
  }

  /** Returns false if every record goes to the delegate. */
  public boolean isFastPathEnabled() {
    return counts.enabled;
  }

  /** Returns the number of records that the fast path served, including those verified. */
  public long fastPathCount() {
    return counts.served;
  }

  /** Returns the number of records that were compared with the delegate's result. */
  public long verifiedCount() {
    return counts.verified;
  }

  /**
   * Returns the number of comparisons that found a difference. The first ends the fast path, or the
   * plans of the log if it was theirs.
   */
  public long mismatchCount() {
    return counts.mismatches;
  }

  /** Lists the counters, and says whether the fast path is on, or why not. */
  @Override
  public String toString() {
    return CacheStats.of(hitCount(), missCount(), 0, evictionCount(), invalidationCount(), size())
        + ", fastPath="
        + counts.served
        + ", handedOver="
        + counts.handOvers
        + ", verified="
        + counts.verified
        + ", mismatches="
        + counts.mismatches
        + (counts.enabled ? ", fast path on" : ", fast path off: " + counts.offReason);
  }
}
