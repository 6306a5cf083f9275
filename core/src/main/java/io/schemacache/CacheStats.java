package io.schemacache;

import java.util.Locale;

/** An immutable snapshot of a cache's counters. */
public final class CacheStats {
  private final long hitCount;
  private final long missCount;
  private final long totalLoadTime;
  private final long evictionCount;
  private final long invalidationCount;
  private final long size;

  private CacheStats(
      long hitCount,
      long missCount,
      long totalLoadTime,
      long evictionCount,
      long invalidationCount,
      long size) {
    this.hitCount = hitCount;
    this.missCount = missCount;
    this.totalLoadTime = totalLoadTime;
    this.evictionCount = evictionCount;
    this.invalidationCount = invalidationCount;
    this.size = size;
  }

  /** Returns a snapshot with the given counts. */
  public static CacheStats of(
      long hitCount,
      long missCount,
      long totalLoadTime,
      long evictionCount,
      long invalidationCount,
      long size) {
    return new CacheStats(
        hitCount, missCount, totalLoadTime, evictionCount, invalidationCount, size);
  }

  /** Returns the number of look-ups served without a load, by the same or an equal schema. */
  public long hitCount() {
    return hitCount;
  }

  /** Returns the number of look-ups that found no value, whether or not a load then succeeded. */
  public long missCount() {
    return missCount;
  }

  /** Returns the share of look-ups that were hits; 1 if there were none, as in Caffeine. */
  public double hitRate() {
    return missCount == 0 ? 1 : (double) hitCount / (hitCount + missCount);
  }

  /** Returns the nanoseconds spent in loads, failed ones included. */
  public long totalLoadTime() {
    return totalLoadTime;
  }

  /** Returns the number of tables dropped to stay within the bound. */
  public long evictionCount() {
    return evictionCount;
  }

  /** Returns the number of cached tables dropped by an invalidation. */
  public long invalidationCount() {
    return invalidationCount;
  }

  /** Returns the number of cached tables. It is approximate while other threads write. */
  public long size() {
    return size;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "hits=%d, misses=%d, evictions=%d, invalidations=%d, size=%d",
        hitCount,
        missCount,
        evictionCount,
        invalidationCount,
        size);
  }
}
