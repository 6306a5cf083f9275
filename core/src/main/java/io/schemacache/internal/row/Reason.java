package io.schemacache.internal.row;

/** Why stock's code gets a data change. The public {@code HandOverReason} explains each. */
public enum Reason {
  ROW_LEVEL_OVERRIDE("Wrap the type inference in CachingTypeInference instead."),
  UNKNOWN_INFERENCE("If the inference never reads a value, declare inference-ignores-values."),
  VERIFICATION_FAILED("Please report this. The log names the table and the column."),
  UNSUPPORTED_COLUMN(
      "If it is a numeric, give it a precision, or set debezium.decimal.handling.mode: string, which makes every decimal a string."),
  SELF_CHECK_FAILED("Use a release of Flink CDC that this version of Schema Cache supports."),
  UNUSUAL_RECORD("Have the server log whole rows, before and after. A truncate needs no remedy."),
  UNUSUAL_VALUE(
      "Only rows with a rare value are slower, such as an infinite timestamp or a NULL element."),
  FAILURE("Please report this, with the warning from the log."),
  CONCURRENT_USE("Give each thread its own decorator.");

  /** What an operator can do about it, in whole sentences. */
  public final String remedy;

  Reason(String remedy) {
    this.remedy = remedy;
  }
}
