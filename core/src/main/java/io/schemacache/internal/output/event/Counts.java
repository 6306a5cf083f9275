package io.schemacache.internal.output.event;

import io.schemacache.CacheStats;
import io.schemacache.HandOverReason;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An immutable snapshot of a decorator's counters. The public statistics explain each. */
public final class Counts {
  /** The counters of a source that runs without a decorator. */
  public static final Counts OFF = new Counts();

  public final boolean enabled;

  /** Why the fast path is off, if there is a decorator to say. */
  public final @Nullable HandOverReason offReason;

  public final long hits;
  public final long misses;
  public final long evictions;
  public final long invalidations;
  public final long tables;
  public final long served;
  public final long verified;
  public final long mismatches;
  public final Map<HandOverReason, Long> handOvers;

  Counts(
      @Nullable HandOverReason offReason,
      CacheStats plans,
      long served,
      long verified,
      long mismatches,
      Map<HandOverReason, Long> handOvers) {
    this.enabled = offReason == null;
    this.offReason = offReason;
    this.hits = plans.hitCount();
    this.misses = plans.missCount();
    this.evictions = plans.evictionCount();
    this.invalidations = plans.invalidationCount();
    this.tables = plans.size();
    this.served = served;
    this.verified = verified;
    this.mismatches = mismatches;
    this.handOvers = Collections.unmodifiableMap(handOvers);
  }

  private Counts() {
    enabled = false;
    offReason = null;
    hits = misses = evictions = invalidations = tables = served = verified = mismatches = 0;
    handOvers = Collections.emptyMap();
  }

  public long totalHandOvers() {
    return handOvers.values().stream().mapToLong(Long::longValue).sum();
  }
}
