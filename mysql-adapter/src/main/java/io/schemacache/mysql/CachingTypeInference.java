package io.schemacache.mysql;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.output.event.inference.InferenceDecorator;
import io.schemacache.internal.runtime.CacheOptions;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;

/**
 * Type inference backed by the cache, for a deserializer that overrides row-level methods and so
 * cannot use {@link CachingDeserializer}'s fast path.
 *
 * <pre>{@code
 * super(CachingTypeInference.wrap(new MySqlSchemaDataTypeInference()), changelogMode);
 * }</pre>
 *
 * <p>It returns exactly the delegate's types, including the precision that a TIMESTAMP takes from
 * its value, and throws the delegate's exceptions. Tables are told apart by their row schema's
 * name. It is thread-safe, and serializable if the delegate is; a copy starts empty.
 */
public final class CachingTypeInference extends InferenceDecorator {
  private static final long serialVersionUID = 1L;

  private CachingTypeInference(SchemaDataTypeInference delegate, CacheOptions options) {
    super(delegate, options);
  }

  /**
   * Caches a stock inference, with the default settings. An unknown class is left uncached, with a
   * warning; see {@link Builder#inferenceIgnoresValues}.
   *
   * @throws IllegalStateException if this is the wrong Schema Cache jar for the class path
   */
  public static CachingTypeInference wrap(SchemaDataTypeInference delegate) {
    return delegate instanceof CachingTypeInference
        ? (CachingTypeInference) delegate
        : builder(delegate).build();
  }

  /**
   * Starts to configure a caching inference.
   *
   * @throws IllegalStateException if this is the wrong Schema Cache jar for the class path
   */
  public static Builder builder(SchemaDataTypeInference delegate) {
    requireNonNull(delegate, "delegate must not be null");
    MySql.requireMatchingJar();
    return new Builder(delegate);
  }

  /** Configures a {@link CachingTypeInference}. */
  public static final class Builder {
    private final SchemaDataTypeInference delegate;
    private CacheOptions options = CacheOptions.DEFAULTS;

    private Builder(SchemaDataTypeInference delegate) {
      this.delegate = delegate;
    }

    /**
     * Sets how many tables are cached, whatever memory they take. By default any number are, within
     * 64 MiB.
     *
     * @throws IllegalArgumentException if {@code tables} is less than 1
     */
    public Builder maximumSize(long tables) {
      options = options.withMaximumSize(tables);
      return this;
    }

    /** Declares the same as {@link CachingDeserializer.Builder#inferenceIgnoresValues}. */
    public Builder inferenceIgnoresValues(boolean declared) {
      options = options.withInferenceIgnoresValues(declared);
      return this;
    }

    /** Returns a new caching inference. */
    public CachingTypeInference build() {
      return new CachingTypeInference(delegate, options);
    }
  }
}
