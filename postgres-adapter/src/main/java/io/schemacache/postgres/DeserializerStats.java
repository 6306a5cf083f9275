package io.schemacache.postgres;

import io.schemacache.internal.output.event.Stats;

/** An immutable snapshot of a {@link CachingDeserializer}'s counters. */
public final class DeserializerStats extends Stats {
  DeserializerStats(CachingDeserializer decorator) {
    super(decorator);
  }
}
