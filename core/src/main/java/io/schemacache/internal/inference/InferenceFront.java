package io.schemacache.internal.inference;

import io.schemacache.CacheStats;
import io.schemacache.internal.delegate.KnownInference;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A type inference that is backed by a {@link RowTypeCache}. It has no fields, so a subclass keeps
 * its own serialized form.
 */
public abstract class InferenceFront extends KnownInference.Front {
  protected abstract RowTypeCache cache();

  @Override
  public final DataType infer(@Nullable Object value, Schema schema) {
    return cache().infer(value, schema);
  }

  /** Returns a snapshot of the cache's counters. Every row that needed the delegate is a miss. */
  public final CacheStats stats() {
    return cache().stats();
  }

  @Override
  protected final boolean isCaching() {
    return cache().isCaching();
  }

  @Override
  protected final void makeRoomForRowPlans() {
    cache().makeRoomForRowPlans();
  }
}
