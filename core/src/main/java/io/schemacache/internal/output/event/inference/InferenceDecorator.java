package io.schemacache.internal.output.event.inference;

import io.schemacache.CacheStats;
import io.schemacache.internal.output.event.delegate.KnownInference;
import io.schemacache.internal.runtime.CacheOptions;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** A type inference that is backed by a {@link RowTypeCache}. A serialized copy starts empty. */
public abstract class InferenceDecorator extends KnownInference.Cached implements Serializable {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("serial") // The stock deserializer asks the same of its inference.
  private final SchemaDataTypeInference delegate;

  private final CacheOptions options;
  private transient RowTypeCache cache;

  /** Warns if the delegate cannot be cached. */
  protected InferenceDecorator(SchemaDataTypeInference delegate, CacheOptions options) {
    this.delegate = delegate;
    this.options = options;
    this.cache = new RowTypeCache(delegate, options);
    cache.warnUnlessCaching();
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    cache = new RowTypeCache(delegate, options);
  }

  @Override
  public final DataType infer(@Nullable Object value, Schema schema) {
    return cache.infer(value, schema);
  }

  /** Returns a snapshot of the cache's counters. Every row that needed the delegate is a miss. */
  public final CacheStats stats() {
    return cache.stats();
  }

  @Override
  protected final boolean isCaching() {
    return cache.isCaching();
  }

  @Override
  protected final void makeRoomForRowPlans() {
    cache.makeRoomForRowPlans();
  }
}
