package io.schemacache.mysql;

/** Why a data change went to the delegate. Later releases may add reasons. */
public enum HandOverReason {
  /** The delegate overrides a method that handles whole records or rows. Applies to all records. */
  ROW_LEVEL_OVERRIDE,

  /** The delegate's type inference may depend on values. Applies to all records. */
  UNKNOWN_INFERENCE,

  /** Verification found a difference. Applies to all later records. */
  VERIFICATION_FAILED,

  /** The table has a nested struct or a variable-scale decimal. */
  UNSUPPORTED_COLUMN,

  /**
   * The table has a kind of column that this Flink CDC release writes differently. If all kinds
   * differ, this applies to all records.
   */
  SELF_CHECK_FAILED,

  /** The record is no insert, update or delete, lacks an image, or disagrees with its envelope. */
  UNUSUAL_RECORD,

  /** A value is one that Flink CDC releases treat differently, such as a non-UTC timestamp text. */
  UNUSUAL_VALUE,

  /** The fast path met an exception. The delegate gets the record, so any failure is its own. */
  FAILURE,

  /** Another thread was using the decorator. */
  CONCURRENT_USE
}
