package io.schemacache.pipeline.expression;

import org.jspecify.annotations.Nullable;

/** SQL's logic, in which NULL is neither true nor false. Compiled expressions call it. */
public final class Operators {
  private Operators() {}

  /** Gives any Java expression the static type Object. */
  public static @Nullable Object box(@Nullable Object value) {
    return value;
  }

  public static boolean isTrue(@Nullable Object value) {
    return value != null && (Boolean) value;
  }

  public static boolean isFalse(@Nullable Object value) {
    return value != null && !(Boolean) value;
  }

  public static boolean isNotTrue(@Nullable Object value) {
    return !isTrue(value);
  }

  public static boolean isNotFalse(@Nullable Object value) {
    return !isFalse(value);
  }

  public static boolean isNull(@Nullable Object value) {
    return value == null;
  }

  public static boolean isNotNull(@Nullable Object value) {
    return value != null;
  }

  public static @Nullable Object not(@Nullable Object value) {
    return value == null ? null : (Object) isFalse(value);
  }

  /** Takes a left side that is not false. */
  public static @Nullable Object and(@Nullable Object left, @Nullable Object right) {
    return left != null || isFalse(right) ? right : null;
  }

  /** Takes a left side that is not true. */
  public static @Nullable Object or(@Nullable Object left, @Nullable Object right) {
    return left != null || isTrue(right) ? right : null;
  }
}
