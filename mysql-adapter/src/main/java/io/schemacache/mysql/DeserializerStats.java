package io.schemacache.mysql;

import io.schemacache.CacheStats;
import java.util.Collections;
import java.util.Map;

/** An immutable snapshot of a {@link CachingDeserializer}'s counters. */
public final class DeserializerStats {
  private final CacheStats cache;
  private final long repeats;
  private final boolean fastPathEnabled;
  private final long fastPathCount;
  private final long verifiedCount;
  private final long mismatchCount;
  private final Map<HandOverReason, Long> handOvers;

  DeserializerStats(
      CacheStats cache,
      long repeats,
      boolean fastPathEnabled,
      long fastPathCount,
      long verifiedCount,
      long mismatchCount,
      Map<HandOverReason, Long> handOvers) {
    this.cache = cache;
    this.repeats = repeats;
    this.fastPathEnabled = fastPathEnabled;
    this.fastPathCount = fastPathCount;
    this.verifiedCount = verifiedCount;
    this.mismatchCount = mismatchCount;
    this.handOvers = Collections.unmodifiableMap(handOvers);
  }

  /** Returns the counters of a source that runs without a decorator. */
  static DeserializerStats off() {
    return new DeserializerStats(
        Settings.DEFAULTS.newCache().stats(), 0, false, 0, 0, 0, Collections.emptyMap());
  }

  /** Returns the number of look-ups that found a plan. A record takes one per distinct schema. */
  public long hitCount() {
    return cache.hitCount() + repeats;
  }

  /** Returns the number of look-ups that inferred a row type. */
  public long missCount() {
    return cache.missCount();
  }

  /** Returns the number of tables dropped to stay within the maximum size. */
  public long evictionCount() {
    return cache.evictionCount();
  }

  /** Returns the number of cached tables dropped by a schema change event. */
  public long invalidationCount() {
    return cache.invalidationCount();
  }

  /** Returns the number of cached tables. */
  public long size() {
    return cache.size();
  }

  /** Returns false if every record goes to the delegate. */
  public boolean isFastPathEnabled() {
    return fastPathEnabled;
  }

  /** Returns the number of records that the fast path served, including those verified. */
  public long fastPathCount() {
    return fastPathCount;
  }

  /** Returns the number of records that were compared with the delegate's result. */
  public long verifiedCount() {
    return verifiedCount;
  }

  /** Returns the number of comparisons that found a difference. The first ends the fast path. */
  public long mismatchCount() {
    return mismatchCount;
  }

  /**
   * Returns the number of data changes handed to the delegate. Other records always go there, and
   * count only under {@link HandOverReason#ROW_LEVEL_OVERRIDE}, where no record is looked at.
   */
  public long handOverCount() {
    return handOvers.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Returns the number of records handed to the delegate for one reason. */
  public long handOverCount(HandOverReason reason) {
    return handOvers.getOrDefault(reason, 0L);
  }

  /** Returns the reasons that have occurred, with their counts. */
  public Map<HandOverReason, Long> handOverCounts() {
    return handOvers;
  }

  @Override
  public String toString() {
    return "hits="
        + hitCount()
        + ", misses="
        + missCount()
        + ", evictions="
        + evictionCount()
        + ", invalidations="
        + invalidationCount()
        + ", size="
        + size()
        + ", fastPath="
        + fastPathCount
        + ", handedOver="
        + handOvers
        + ", verified="
        + verifiedCount
        + ", mismatches="
        + mismatchCount;
  }
}
