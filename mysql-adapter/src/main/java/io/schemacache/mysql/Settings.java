package io.schemacache.mysql;

import io.schemacache.internal.event.Options;
import java.io.Serializable;

/** The serialized form of {@link Options} in the public types. Its name and fields are fixed. */
final class Settings implements Serializable {
  private static final long serialVersionUID = 1L;

  /** 0 if memory is the bound. */
  private final long maximumSize;

  private final boolean caseInsensitiveTableIds;
  private final boolean inferenceIgnoresValues;
  private final long verifyEvery;

  // Streams of 0.1.0 lack these, so zero must be their default.
  private final boolean binlogDisabled;
  private final long pollIntervalMillis;

  Settings(Options options) {
    this.maximumSize = options.maximumSize();
    this.caseInsensitiveTableIds = options.caseInsensitiveTableIds();
    this.inferenceIgnoresValues = options.inferenceIgnoresValues();
    this.verifyEvery = options.verifyEvery();
    this.binlogDisabled = !options.isOn(MySqlAdditions.PLANS);
    this.pollIntervalMillis = options.pollIntervalMillis();
  }

  Options toOptions() {
    return (maximumSize == 0 ? Options.DEFAULTS : Options.DEFAULTS.withMaximumSize(maximumSize))
        .withCaseInsensitiveTableIds(caseInsensitiveTableIds)
        .withInferenceIgnoresValues(inferenceIgnoresValues)
        .withVerifyEvery(verifyEvery)
        .withPart(MySqlAdditions.PLANS, !binlogDisabled)
        .withPollIntervalMillis(pollIntervalMillis);
  }
}
