package io.schemacache.postgres;

import io.schemacache.internal.output.event.Counts;
import io.schemacache.internal.output.event.Stats;

/** An immutable snapshot of a {@link CachingDeserializer}'s counters. */
public final class DeserializerStats extends Stats {
  DeserializerStats(Counts counts) {
    super(counts);
  }
}
