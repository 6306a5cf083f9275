package io.schemacache.internal.event;

import io.schemacache.SchemaInferenceCache;
import io.schemacache.internal.Arguments;
import io.schemacache.internal.cache.Budget;
import java.io.Serializable;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** The validated settings of a decorator and its source. An instance never changes. */
public final class Options implements Serializable, Cloneable {
  private static final long serialVersionUID = 1L;

  public static final Options DEFAULTS = new Options();

  private boolean enabled = true;
  private long maximumSize;
  private boolean caseInsensitiveTableIds;
  private boolean inferenceIgnoresValues;
  private long verifyEvery;
  private boolean binlogEnabled = true;
  private long pollIntervalMillis;

  private Options() {}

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

  public boolean binlogEnabled() {
    return binlogEnabled;
  }

  /** Returns the poll interval that a YAML source of 0.2.0 gave Debezium for both phases, or 0. */
  public long pollIntervalMillis() {
    return pollIntervalMillis;
  }

  public Options withEnabled(boolean value) {
    return with(copy -> copy.enabled = value);
  }

  public Options withMaximumSize(long tables) {
    return with(copy -> copy.maximumSize = Arguments.requireAtLeast("maximumSize", tables, 1));
  }

  public Options withCaseInsensitiveTableIds(boolean value) {
    return with(copy -> copy.caseInsensitiveTableIds = value);
  }

  public Options withInferenceIgnoresValues(boolean value) {
    return with(copy -> copy.inferenceIgnoresValues = value);
  }

  public Options withVerifyEvery(long records) {
    return with(copy -> copy.verifyEvery = Arguments.requireAtLeast("verifyEvery", records, 0));
  }

  public Options withBinlogEnabled(boolean value) {
    return with(copy -> copy.binlogEnabled = value);
  }

  public Options withPollIntervalMillis(long millis) {
    return with(copy -> copy.pollIntervalMillis = millis);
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
        : builder.buildWeighted(
            budget, (schema, value) -> Budget.entry(schema, bytes.applyAsLong(value)));
  }

  private Options with(Consumer<Options> change) {
    try {
      Options copy = (Options) clone();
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
