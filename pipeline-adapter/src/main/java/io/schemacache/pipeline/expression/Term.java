package io.schemacache.pipeline.expression;

import java.math.BigDecimal;
import org.apache.flink.cdc.common.data.DecimalData;

/** A part of an expression, as Java text whose static type is Object. */
final class Term {
  static final Term NULL = new Term("((Object) null)", Void.class);

  final String code;

  /**
   * The class in which stock's functions take the value. A number can have a wider one until then.
   */
  final Class<?> type;

  /** Whether it is a decimal, such as {@code 1.1}, that stock takes for a double. */
  final boolean isExact;

  Term(String code, Class<?> type) {
    this(code, type, false);
  }

  Term(String code, Class<?> type, boolean isExact) {
    this.code = code;
    this.type = type;
    this.isExact = isExact;
  }

  /** Returns the text of a call to one of our functions. */
  static String call(Class<?> owner, String function, String... arguments) {
    return owner.getName() + "." + function + "(" + String.join(", ", arguments) + ")";
  }

  /** Takes text of any static type. */
  static Term boxed(Object text, Class<?> type) {
    return new Term(call(Operators.class, "box", text.toString()), type);
  }

  boolean isNumber() {
    return Number.class.isAssignableFrom(type) || type == DecimalData.class;
  }

  boolean isWhole() {
    return isNumber() && rank() <= 1;
  }

  boolean isDecimal() {
    return type == BigDecimal.class || type == DecimalData.class;
  }

  /** Returns text whose static type is {@link #type}. */
  String typed() {
    return type == Void.class
        ? "null"
        : isNumber()
            ? call(Numbers.class, "to" + type.getSimpleName(), code)
            : "((" + type.getCanonicalName() + ") " + code + ")";
  }

  /**
   * Returns a term with this text, and the type that Java and SQL give a number which is made of
   * two others.
   */
  static Term promoted(String code, Term one, Term other) {
    if (!one.isNumber() || !other.isNumber()) {
      Term known = one.type == Void.class ? other : one;
      return one.type == Void.class || other.type == Void.class
          ? new Term(code, known.type, known.isExact)
          : new Term(code, Object.class);
    }
    Term high = one.rank() > other.rank() ? one : other;
    Term low = high == one ? other : one;
    if (high.type == Float.class && (low.isDecimal() || low.isExact)) {
      return new Term(code, Double.class);
    }
    return new Term(code, high.rank() == 0 ? Integer.class : high.type, high.isExact);
  }

  private int rank() {
    return isExact
        ? 2
        : isDecimal()
            ? 3
            : type == Double.class ? 5 : type == Float.class ? 4 : type == Long.class ? 1 : 0;
  }
}
