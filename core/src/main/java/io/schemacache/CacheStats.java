package io.schemacache;

/** An immutable snapshot of a {@link SchemaInferenceCache}'s counters. */
public final class CacheStats {
  private final long hitCount;
  private final long missCount;
  private final long evictionCount;
  private final long invalidationCount;
  private final long size;

  CacheStats(long hitCount, long missCount, long evictionCount, long invalidationCount, long size) {
    this.hitCount = hitCount;
    this.missCount = missCount;
    this.evictionCount = evictionCount;
    this.invalidationCount = invalidationCount;
    this.size = size;
  }

  /** Returns the number of look-ups served without a load, by the same or an equal schema. */
  public long hitCount() {
    return hitCount;
  }

  /** Returns the number of look-ups that called the loader, whether or not it succeeded. */
  public long missCount() {
    return missCount;
  }

  /** Returns the number of tables dropped to stay within the maximum size. */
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
    return "hits="
        + hitCount
        + ", misses="
        + missCount
        + ", evictions="
        + evictionCount
        + ", invalidations="
        + invalidationCount
        + ", size="
        + size;
  }
}
