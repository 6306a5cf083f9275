package io.schemacache.postgres;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.output.event.inference.InferenceDecorator;
import io.schemacache.internal.runtime.CacheOptions;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;

/**
 * Type inference backed by the cache, for a deserializer that overrides row-level methods and so
 * cannot use {@link CachingDeserializer}'s fast path. It returns exactly the delegate's types and
 * exceptions. It is thread-safe, and serializable if the delegate is; a copy starts empty.
 */
public final class CachingTypeInference extends InferenceDecorator {
  private static final long serialVersionUID = 1L;

  private CachingTypeInference(SchemaDataTypeInference delegate, CacheOptions options) {
    super(delegate, options);
  }

  /**
   * Caches a stock inference. An unknown class is left uncached, with a warning.
   *
   * @throws IllegalStateException if this is the wrong Schema Cache jar for the class path
   */
  public static CachingTypeInference wrap(SchemaDataTypeInference delegate) {
    return of(delegate, CacheOptions.DEFAULTS);
  }

  /**
   * Caches an inference whose overrides read schemas alone, never values. <b>If they do read
   * values, rows will be wrong.</b>
   *
   * @throws IllegalStateException if this is the wrong Schema Cache jar for the class path
   */
  public static CachingTypeInference wrapIgnoringValues(SchemaDataTypeInference delegate) {
    return of(delegate, CacheOptions.DEFAULTS.withInferenceIgnoresValues(true));
  }

  private static CachingTypeInference of(SchemaDataTypeInference delegate, CacheOptions options) {
    requireNonNull(delegate, "delegate must not be null");
    Postgres.requireMatchingJar();
    return new CachingTypeInference(delegate, options);
  }
}
