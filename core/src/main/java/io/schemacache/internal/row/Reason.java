package io.schemacache.internal.row;

/** Why stock's code gets a data change. The public {@code HandOverReason} explains each. */
public enum Reason {
  ROW_LEVEL_OVERRIDE,
  UNKNOWN_INFERENCE,
  VERIFICATION_FAILED,
  UNSUPPORTED_COLUMN,
  SELF_CHECK_FAILED,
  UNUSUAL_RECORD,
  UNUSUAL_VALUE,
  FAILURE,
  CONCURRENT_USE
}
