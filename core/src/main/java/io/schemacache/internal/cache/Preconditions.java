package io.schemacache.internal.cache;

/** Refuses a bad setting by name and value. */
public final class Preconditions {
  private Preconditions() {}

  /** Returns {@code value}, or throws {@link IllegalArgumentException} if it is too small. */
  public static long requireAtLeast(String setting, long value, long minimum) {
    if (value < minimum) {
      throw new IllegalArgumentException(
          setting + " must be at least " + minimum + ", but was " + value);
    }
    return value;
  }
}
