package io.schemacache.mysql;

import io.schemacache.SchemaInferenceCache;
import io.schemacache.internal.Arguments;
import java.io.Serializable;

/** The validated, immutable settings that travel with a job. */
final class Settings implements Serializable {
  private static final long serialVersionUID = 1L;

  static final Settings DEFAULTS =
      new Settings(SchemaInferenceCache.DEFAULT_MAXIMUM_SIZE, false, false, 0);

  final long maximumSize;
  final boolean caseInsensitiveTableIds;
  final boolean inferenceIgnoresValues;
  final long verifyEvery;

  Settings(
      long maximumSize,
      boolean caseInsensitiveTableIds,
      boolean inferenceIgnoresValues,
      long verifyEvery) {
    this.maximumSize = Arguments.requireAtLeast("maximumSize", maximumSize, 1);
    this.caseInsensitiveTableIds = caseInsensitiveTableIds;
    this.inferenceIgnoresValues = inferenceIgnoresValues;
    this.verifyEvery = Arguments.requireAtLeast("verifyEvery", verifyEvery, 0);
  }

  Settings withMaximumSize(long tables) {
    return new Settings(tables, caseInsensitiveTableIds, inferenceIgnoresValues, verifyEvery);
  }

  Settings withCaseInsensitiveTableIds(boolean enabled) {
    return new Settings(maximumSize, enabled, inferenceIgnoresValues, verifyEvery);
  }

  Settings withInferenceIgnoresValues(boolean declared) {
    return new Settings(maximumSize, caseInsensitiveTableIds, declared, verifyEvery);
  }

  Settings withVerifyEvery(long records) {
    return new Settings(maximumSize, caseInsensitiveTableIds, inferenceIgnoresValues, records);
  }

  <V> SchemaInferenceCache<V> newCache() {
    return SchemaInferenceCache.builder()
        .maximumSize(maximumSize)
        .caseInsensitiveTableIds(caseInsensitiveTableIds)
        .build();
  }

  @Override
  public String toString() {
    return "maximumSize="
        + maximumSize
        + ", caseInsensitiveTableIds="
        + caseInsensitiveTableIds
        + ", inferenceIgnoresValues="
        + inferenceIgnoresValues
        + ", verifyEvery="
        + verifyEvery;
  }
}
