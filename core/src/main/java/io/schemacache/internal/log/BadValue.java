package io.schemacache.internal.log;

/** Says that a cell has no right value. The converter's caller adds the table and the column. */
public final class BadValue extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Takes the rest of a sentence about the column, and then the remedy. Neither holds a value. */
  public BadValue(String explanation) {
    super(explanation);
  }
}
