package io.schemacache.mysql;

import static java.util.Objects.requireNonNull;

import io.schemacache.CacheStats;
import io.schemacache.SchemaInferenceCache;
import java.io.Serializable;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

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
public final class CachingTypeInference implements SchemaDataTypeInference, Serializable {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(CachingTypeInference.class);

  @SuppressWarnings("serial") // The stock deserializer asks the same of its inference.
  private final SchemaDataTypeInference delegate;

  private final Settings settings;
  private final boolean caching;
  private final transient SchemaInferenceCache<RowTypeVariants> cache;

  private CachingTypeInference(SchemaDataTypeInference delegate, Settings settings) {
    this.delegate = delegate;
    this.settings = settings;
    this.caching = settings.inferenceIgnoresValues || KnownInference.isKnown(delegate);
    this.cache = settings.newCache();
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
    JarCheck.requireMatchingConnector();
    return new Builder(delegate);
  }

  @Override
  public DataType infer(@Nullable Object value, Schema schema) {
    if (!caching
        || value == null
        || value.getClass() != Struct.class
        || ((Struct) value).schema() != schema) {
      return delegate.infer(value, schema);
    }
    Struct row = (Struct) value;
    TableId table = TableId.tableId(String.valueOf(schema.name()));
    return cache
        .get(table, schema, key -> new RowTypeVariants(row, delegate.infer(row, key)))
        .typeOf(row, delegate);
  }

  /** Returns a snapshot of the cache's counters. */
  public CacheStats stats() {
    return cache.stats();
  }

  boolean isCaching() {
    return caching;
  }

  private Object readResolve() {
    return new CachingTypeInference(delegate, settings);
  }

  /** Configures a {@link CachingTypeInference}. */
  public static final class Builder {
    private final SchemaDataTypeInference delegate;
    private Settings settings = Settings.DEFAULTS;

    private Builder(SchemaDataTypeInference delegate) {
      this.delegate = delegate;
    }

    /**
     * Sets how many tables are cached; 10,000 by default.
     *
     * @throws IllegalArgumentException if {@code tables} is less than 1
     */
    public Builder maximumSize(long tables) {
      settings = settings.withMaximumSize(tables);
      return this;
    }

    /** Declares the same as {@link CachingDeserializer.Builder#inferenceIgnoresValues}. */
    public Builder inferenceIgnoresValues(boolean declared) {
      settings = settings.withInferenceIgnoresValues(declared);
      return this;
    }

    /** Returns a new caching inference. */
    public CachingTypeInference build() {
      CachingTypeInference inference = new CachingTypeInference(delegate, settings);
      if (!inference.caching) {
        LOG.warn("Schema Cache: {}.", KnownInference.explainUnknown(delegate));
      }
      return inference;
    }
  }
}
