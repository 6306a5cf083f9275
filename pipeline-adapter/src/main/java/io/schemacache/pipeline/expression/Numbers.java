package io.schemacache.pipeline.expression;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * SQL's arithmetic, on numbers of any two classes. Nothing overflows until a result must fit a
 * type. Compiled expressions call it.
 */
public final class Numbers {
  /** A number that is too large for a type, which its message names. */
  static final class DoesNotFit extends ArithmeticException {
    private static final long serialVersionUID = 1L;

    DoesNotFit(Object type) {
      super(type.toString());
    }
  }

  /**
   * More than any column has, so that cutting a quotient here does not change how it is rounded
   * there.
   */
  private static final int QUOTIENT_PLACES = 40;

  /**
   * Stock gives a computed decimal at most 19 digits, and may leave it fewer places than its
   * operands have.
   */
  private static final int ENOUGH_PLACES = 6;

  private Numbers() {}

  public static boolean isNumber(Object value) {
    return value instanceof Number || value instanceof DecimalData;
  }

  static boolean isWhole(Object value) {
    return value instanceof Integer
        || value instanceof Long
        || value instanceof Short
        || value instanceof Byte;
  }

  static boolean isFloating(Object value) {
    return value instanceof Double || value instanceof Float;
  }

  /**
   * Gives NULL for a NULL, and for a division by zero. Whole numbers are divided as in Java and in
   * Postgres.
   */
  public static @Nullable Object compute(
      char operator, @Nullable Object left, @Nullable Object right) {
    if (left == null
        || right == null
        || ((operator == '/' || operator == '%') && number(right).doubleValue() == 0)) {
      return null;
    } else if (isWhole(left) && isWhole(right)) {
      try {
        return whole(operator, ((Number) left).longValue(), ((Number) right).longValue());
      } catch (ArithmeticException overflow) {
        return exact(operator, decimal(left), decimal(right));
      }
    } else if ((left instanceof Float && (right instanceof Float || isWhole(right)))
        || (right instanceof Float && isWhole(left))) {
      return (float)
          floating(operator, ((Number) left).floatValue(), ((Number) right).floatValue());
    } else if (isFloating(left) || isFloating(right)) {
      return floating(operator, number(left).doubleValue(), number(right).doubleValue());
    }
    return exact(operator, decimal(left), decimal(right));
  }

  private static long whole(char operator, long left, long right) {
    switch (operator) {
      case '+':
        return Math.addExact(left, right);
      case '-':
        return Math.subtractExact(left, right);
      case '*':
        return Math.multiplyExact(left, right);
      case '/':
        return right == -1 ? Math.negateExact(left) : left / right;
      default:
        return left % right;
    }
  }

  private static double floating(char operator, double left, double right) {
    switch (operator) {
      case '+':
        return left + right;
      case '-':
        return left - right;
      case '*':
        return left * right;
      case '/':
        return left / right;
      default:
        return left % right;
    }
  }

  private static BigDecimal exact(char operator, BigDecimal left, BigDecimal right) {
    switch (operator) {
      case '+':
        return left.add(right);
      case '-':
        return left.subtract(right);
      case '*':
        return left.multiply(right);
      case '/':
        BigDecimal quotient =
            left.divide(right, QUOTIENT_PLACES, RoundingMode.DOWN).stripTrailingZeros();
        return quotient.setScale(Math.max(quotient.scale(), left.scale()));
      default:
        return left.remainder(right);
    }
  }

  /**
   * Returns a number in a numeric column's type, as Flink CDC's writer takes it. Stock keeps a
   * decimal's own scale, and so moves its point.
   *
   * @param divides whether the expression has a division, whose result must be rounded somewhere
   */
  public static @Nullable Object fit(Object value, DataType type, boolean divides) {
    switch (type.getTypeRoot()) {
      case TINYINT:
        return toByte(value);
      case SMALLINT:
        return toShort(value);
      case INTEGER:
        return toInteger(value);
      case BIGINT:
        return toLong(value);
      case FLOAT:
        return toFloat(value);
      case DOUBLE:
        return toDouble(value);
      default:
        DecimalData fitted =
            DecimalData.fromBigDecimal(
                decimal(value),
                ((DecimalType) type).getPrecision(),
                ((DecimalType) type).getScale());
        if (fitted == null
            || (!divides
                && !isFloating(value)
                && fitted.scale() < ENOUGH_PLACES
                && fitted.toBigDecimal().compareTo(decimal(value)) != 0)) {
          throw new DoesNotFit(type);
        }
        return fitted;
    }
  }

  public static @Nullable Byte toByte(@Nullable Object value) {
    return value == null ? null : (byte) within(value, Byte.MAX_VALUE, "TINYINT");
  }

  public static @Nullable Short toShort(@Nullable Object value) {
    return value == null ? null : (short) within(value, Short.MAX_VALUE, "SMALLINT");
  }

  public static @Nullable Integer toInteger(@Nullable Object value) {
    return value == null ? null : (int) within(value, Integer.MAX_VALUE, "INT");
  }

  public static @Nullable Long toLong(@Nullable Object value) {
    return value == null ? null : within(value, Long.MAX_VALUE, "BIGINT");
  }

  public static @Nullable Float toFloat(@Nullable Object value) {
    return value == null ? null : number(value).floatValue();
  }

  public static @Nullable Double toDouble(@Nullable Object value) {
    return value == null ? null : number(value).doubleValue();
  }

  public static @Nullable BigDecimal toBigDecimal(@Nullable Object value) {
    return value == null ? null : decimal(value);
  }

  /** Flink CDC 3.5's functions take this class. */
  public static @Nullable DecimalData toDecimalData(@Nullable Object value) {
    if (value == null || value instanceof DecimalData) {
      return (DecimalData) value;
    }
    BigDecimal number = decimal(value);
    return DecimalData.fromBigDecimal(
        number, Math.max(number.precision(), number.scale()), number.scale());
  }

  /**
   * Its built-in ones keep their argument's precision, and give NULL for a result that needs more.
   */
  public static @Nullable DecimalData toWidest(@Nullable Object value) {
    BigDecimal number = toBigDecimal(value);
    return number == null
        ? null
        : DecimalData.fromBigDecimal(number, number.precision() + QUOTIENT_PLACES, number.scale());
  }

  private static long within(Object value, long most, String type) {
    try {
      long whole = isWhole(value) ? ((Number) value).longValue() : decimal(value).longValueExact();
      if (whole <= most && whole >= -most - 1) {
        return whole;
      }
    } catch (ArithmeticException e) {
      // No long holds it.
    }
    throw new DoesNotFit(type);
  }

  static Number number(Object value) {
    return value instanceof DecimalData ? ((DecimalData) value).toBigDecimal() : (Number) value;
  }

  static BigDecimal decimal(Object value) {
    Number number = number(value);
    return number instanceof BigDecimal
        ? (BigDecimal) number
        : isWhole(number)
            ? BigDecimal.valueOf(number.longValue())
            : new BigDecimal(number.toString());
  }
}
