package io.schemacache.pipeline.expression;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Compares values by what they mean, where stock goes by their Java classes. As Flink CDC's manual
 * says, a comparison with NULL is false, and NULL is in no list. Each method takes the pipeline's
 * time zone. Compiled expressions call it.
 */
public final class Comparisons {
  /** The order of two values that have none. */
  private static final int NONE = Integer.MIN_VALUE;

  private Comparisons() {}

  public static boolean equal(@Nullable Object left, @Nullable Object right, String zone) {
    return left != null
        && right != null
        && (left.equals(right)
            || (!(left instanceof String && right instanceof String)
                && order(left, right, zone) == 0));
  }

  public static boolean notEquals(@Nullable Object left, @Nullable Object right, String zone) {
    return left != null && right != null && !equal(left, right, zone);
  }

  public static boolean lessThan(@Nullable Object left, @Nullable Object right, String zone) {
    return left != null && right != null && knownOrder(left, right, zone) < 0;
  }

  public static boolean lessThanOrEqual(
      @Nullable Object left, @Nullable Object right, String zone) {
    return left != null && right != null && knownOrder(left, right, zone) <= 0;
  }

  public static boolean greaterThan(@Nullable Object left, @Nullable Object right, String zone) {
    return left != null && right != null && knownOrder(left, right, zone) > 0;
  }

  public static boolean greaterThanOrEqual(
      @Nullable Object left, @Nullable Object right, String zone) {
    return left != null && right != null && knownOrder(left, right, zone) >= 0;
  }

  public static boolean between(
      @Nullable Object value, @Nullable Object low, @Nullable Object high, String zone) {
    return greaterThanOrEqual(value, low, zone) && lessThanOrEqual(value, high, zone);
  }

  public static boolean notBetween(
      @Nullable Object value, @Nullable Object low, @Nullable Object high, String zone) {
    return lessThan(value, low, zone) || greaterThan(value, high, zone);
  }

  public static boolean in(@Nullable Object value, @Nullable Object[] list, String zone) {
    for (Object item : list) {
      if (equal(value, item, zone)) {
        return true;
      }
    }
    return false;
  }

  public static boolean notIn(@Nullable Object value, @Nullable Object[] list, String zone) {
    return !in(value, list, zone);
  }

  private static int knownOrder(Object left, Object right, String zone) {
    int order = order(left, right, zone);
    if (order == NONE) {
      throw new IllegalArgumentException(
          "A "
              + left.getClass().getName()
              + " cannot be compared with this "
              + right.getClass().getName());
    }
    return order;
  }

  @SuppressWarnings("unchecked")
  private static int order(Object left, Object right, String zone) {
    if (Numbers.isNumber(left) || Numbers.isNumber(right)) {
      Object one = asNumber(left);
      Object other = asNumber(right);
      return one == null || other == null ? NONE : orderOfNumbers(one, other);
    } else if (left.getClass() == right.getClass() && left instanceof Comparable) {
      return Integer.signum(((Comparable<Object>) left).compareTo(right));
    } else if (left instanceof byte[] && right instanceof byte[]) {
      return Integer.signum(
          new String((byte[]) left, ISO_8859_1).compareTo(new String((byte[]) right, ISO_8859_1)));
    }
    Comparable<?> one = Clocks.read(left, zone);
    Comparable<?> other = Clocks.read(right, zone);
    return one == null || other == null || one.getClass() != other.getClass()
        ? NONE
        : Integer.signum(((Comparable<Object>) one).compareTo(other));
  }

  private static int orderOfNumbers(Object left, Object right) {
    if (Numbers.isWhole(left) && Numbers.isWhole(right)) {
      return Long.compare(((Number) left).longValue(), ((Number) right).longValue());
    } else if (Numbers.isFloating(left) || Numbers.isFloating(right)) {
      // Adding zero makes -0.0 equal to 0.0.
      return Double.compare(
          Numbers.number(left).doubleValue() + 0.0, Numbers.number(right).doubleValue() + 0.0);
    }
    return Numbers.decimal(left).compareTo(Numbers.decimal(right));
  }

  /** MySQL's TINYINT(1) comes as a boolean, and people compare it with 1. */
  private static @Nullable Object asNumber(Object value) {
    if (value instanceof Boolean) {
      return (Boolean) value ? 1 : 0;
    }
    try {
      return value instanceof String
          ? new BigDecimal(((String) value).trim())
          : Numbers.isNumber(value) ? value : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }
}
