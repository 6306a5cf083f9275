package io.schemacache;

import java.io.Serializable;
import org.apache.kafka.connect.data.Schema;

/**
 * Weighs a value of a {@link SchemaInferenceCache}, in any unit. It is serializable so that it can
 * travel with the cache.
 *
 * @param <V> the cached value
 */
@FunctionalInterface
public interface SchemaWeigher<V> extends Serializable {
  /** Returns a weight of 0 or more. It is asked once per load, and must not use the cache. */
  int weigh(Schema schema, V value);
}
