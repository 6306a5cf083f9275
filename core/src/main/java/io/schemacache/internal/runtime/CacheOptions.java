package io.schemacache.internal.runtime;

import io.schemacache.SchemaInferenceCache;
import io.schemacache.internal.cache.Budget;
import io.schemacache.internal.cache.Preconditions;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The validated settings of a decorator and its source. An instance never changes. */
public final class CacheOptions implements Serializable, Cloneable {
  private static final long serialVersionUID = 1L;

  public static final CacheOptions DEFAULTS = new CacheOptions();

  private boolean enabled = true;
  private long maximumSize;
  private boolean caseInsensitiveTableIds;
  private boolean inferenceIgnoresValues;
  private long verifyEvery;

  /** The primary key of a SQL table, or null for any other source. */
  private String @Nullable [] sqlKey;

  private @Nullable String rereadTables;

  /** The adapter's parts that are switched off, by name. */
  private TreeSet<String> off = new TreeSet<>();

  /** Options of stock's that concern us, as the user has set them. */
  private TreeMap<String, String> stockSettings = new TreeMap<>();

  private CacheOptions() {}

  public boolean enabled() {
    return enabled;
  }

  /** Returns the most tables to cache, or 0 if memory is the bound. */
  public long maximumSize() {
    return maximumSize;
  }

  public boolean caseInsensitiveTableIds() {
    return caseInsensitiveTableIds;
  }

  public boolean inferenceIgnoresValues() {
    return inferenceIgnoresValues;
  }

  public long verifyEvery() {
    return verifyEvery;
  }

  /** Whether a part that the adapter brings is switched on, as each is by default. */
  public boolean isOn(String part) {
    return !off.contains(part);
  }

  public String stockSetting(String key, String unset) {
    return stockSettings.getOrDefault(key, unset);
  }

  public CacheOptions withStockSetting(String key, String value) {
    return with(
        copy -> {
          copy.stockSettings = new TreeMap<>(stockSettings);
          copy.stockSettings.put(key, value.trim());
        });
  }

  /** Whether the source's rows go to Flink SQL, and so to no user's code. */
  public boolean isSql() {
    return sqlKey != null;
  }

  public List<String> sqlKey() {
    return sqlKey == null ? Collections.emptyList() : Arrays.asList(sqlKey);
  }

  public CacheOptions withSql(List<String> key) {
    return with(copy -> copy.sqlKey = key.toArray(new String[0]));
  }

  /**
   * Returns the tables to read again, as the user has listed them, or null if this kind of job
   * cannot do that.
   */
  public @Nullable String rereadTables() {
    return rereadTables;
  }

  public CacheOptions withRereadTables(String list) {
    return with(copy -> copy.rereadTables = list);
  }

  public CacheOptions withEnabled(boolean value) {
    return with(copy -> copy.enabled = value);
  }

  public CacheOptions withMaximumSize(long tables) {
    return with(copy -> copy.maximumSize = Preconditions.requireAtLeast("maximumSize", tables, 1));
  }

  public CacheOptions withCaseInsensitiveTableIds(boolean value) {
    return with(copy -> copy.caseInsensitiveTableIds = value);
  }

  public CacheOptions withInferenceIgnoresValues(boolean value) {
    return with(copy -> copy.inferenceIgnoresValues = value);
  }

  public CacheOptions withVerifyEvery(long records) {
    return with(copy -> copy.verifyEvery = Preconditions.requireAtLeast("verifyEvery", records, 0));
  }

  public CacheOptions withPart(String part, boolean on) {
    return with(
        copy -> {
          copy.off = new TreeSet<>(off);
          if (on) {
            copy.off.remove(part);
          } else {
            copy.off.add(part);
          }
        });
  }

  /**
   * Returns a cache with these settings. Schemas are held weakly, since they outweigh the engine's
   * values twenty to one.
   *
   * @param budget the bound, in bytes, unless a number of tables is set
   */
  public <V> SchemaInferenceCache<V> newCache(long budget, ToLongFunction<V> bytes) {
    SchemaInferenceCache.Builder builder =
        SchemaInferenceCache.builder()
            .weakSchemas(true)
            .caseInsensitiveTableIds(caseInsensitiveTableIds);
    return maximumSize > 0
        ? builder.maximumSize(maximumSize).build()
        : builder.buildWeighted(budget, Budget.weigher(bytes));
  }

  private CacheOptions with(Consumer<CacheOptions> change) {
    try {
      CacheOptions copy = (CacheOptions) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** Lists the decorator's own settings. */
  @Override
  public String toString() {
    return "maximumSize="
        + (maximumSize == 0 ? "by memory" : Long.toString(maximumSize))
        + ", caseInsensitiveTableIds="
        + caseInsensitiveTableIds
        + ", inferenceIgnoresValues="
        + inferenceIgnoresValues
        + ", verifyEvery="
        + verifyEvery;
  }
}
