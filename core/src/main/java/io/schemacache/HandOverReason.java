package io.schemacache;

/** Why a data change was handed over to the delegate. Later releases may add reasons. */
public enum HandOverReason {

  /** The delegate overrides a method that handles whole records or rows. Applies to all records. */
  ROW_LEVEL_OVERRIDE("Wrap the type inference in CachingTypeInference instead."),

  /** The delegate's type inference may depend on values. Applies to all records. */
  UNKNOWN_INFERENCE("If the inference never reads a value, declare inference-ignores-values."),

  /** Verification found a difference. Applies to all later records. */
  VERIFICATION_FAILED("Please report this. The log names the table and the column."),

  /** The table has a nested struct or a variable-scale decimal. */
  UNSUPPORTED_COLUMN(
      "If it is a numeric, give it a precision, or set debezium.decimal.handling.mode: string, which makes every decimal a string."),

  /**
   * The table has a kind of column that this Flink CDC release writes differently. If all kinds
   * differ, this applies to all records.
   */
  SELF_CHECK_FAILED("Use a release of Flink CDC that this version of Schema Cache supports."),

  /** The record is no insert, update or delete, lacks an image, or disagrees with its envelope. */
  UNUSUAL_RECORD("Have the server log whole rows, before and after. A truncate needs no remedy."),

  /** A value is one that Flink CDC releases treat differently, such as a non-UTC timestamp text. */
  UNUSUAL_VALUE(
      "Only rows with a rare value are slower, such as an infinite timestamp or a NULL element."),

  /** The fast path met an exception. The delegate gets the record, so any failure is its own. */
  FAILURE("Please report this, with the warning from the log."),

  /** Another thread was using the decorator. */
  CONCURRENT_USE("Give each thread its own decorator."),

  /**
   * The JSON deserializer has a converter setting that the plans do not know. Applies to all
   * records.
   */
  UNKNOWN_SETTING(
      "Remove each converter setting but schemas.enable, schemas.cache.size and decimal.format.");

  private final String remedy;

  HandOverReason(String remedy) {
    this.remedy = remedy;
  }

  /** Returns what an operator can do about it, in whole sentences. */
  public String remedy() {
    return remedy;
  }
}
