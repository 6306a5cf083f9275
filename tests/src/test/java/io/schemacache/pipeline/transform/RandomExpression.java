package io.schemacache.pipeline.transform;

import java.util.Random;
import java.util.stream.Stream;

/**
 * A seeded expression on the columns of {@link RandomExpressionsIT}, as a transform has it and as
 * Postgres does. The two differ only where Flink CDC's manual says that a comparison with NULL is
 * false, and where a division by zero is NULL, as in MySQL.
 */
record RandomExpression(String rule, String sql) {
  private static RandomExpression same(String text) {
    return new RandomExpression(text, text);
  }

  private static RandomExpression of(String rule, String sql, RandomExpression... parts) {
    return new RandomExpression(
        rule.formatted(Stream.of(parts).map(RandomExpression::rule).toArray()),
        sql.formatted(Stream.of(parts).map(RandomExpression::sql).toArray()));
  }

  private static RandomExpression alike(String text, RandomExpression... parts) {
    return of(text, text, parts);
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  static RandomExpression number(Random random, int depth) {
    if (depth == 0) {
      return same(pick(random, "a", "b", "big", "small", "price", "2", "7", "1.5"));
    }
    RandomExpression left = number(random, depth - 1);
    RandomExpression right = number(random, random.nextInt(depth));
    return switch (random.nextInt(8)) {
      case 0 -> of("(%s / b)", "(%s / nullif(b, 0))", same(pick(random, "a", "big")));
      case 1 -> alike("ABS(%s)", left);
      case 2 -> alike("COALESCE(%s, %s)", left, right);
      case 3 ->
          alike("CASE WHEN %s THEN %s ELSE %s END", condition(random, depth - 1), left, right);
      default -> alike("(%s " + pick(random, "+", "-", "*") + " %s)", left, right);
    };
  }

  static RandomExpression text(Random random, int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(4)) {
      case 0 -> same(pick(random, "name", "name", "'ab'"));
      case 1 -> alike(pick(random, "UPPER", "LOWER") + "(%s)", text(random, depth - 1));
      case 2 -> alike("SUBSTR(%s, 2, 2)", text(random, depth - 1));
      default -> alike("(%s || %s)", text(random, depth - 1), text(random, depth - 1));
    };
  }

  static RandomExpression condition(Random random, int depth) {
    String comparison = "%s " + pick(random, "=", "<>", "<", "<=", ">", ">=") + " %s";
    return switch (random.nextInt(depth == 0 ? 6 : 10)) {
      case 0, 1 -> twoValued(comparison, number(random, depth), number(random, 0));
      case 2 ->
          twoValued(
              "%s " + pick(random, "BETWEEN 1 AND 7", "NOT BETWEEN 1.5 AND 7", "IN (2, 7)"),
              number(random, depth));
      case 3 ->
          alike(
              "(%s " + pick(random, "LIKE 'a%%'", "NOT LIKE '%%b_'", "IS NULL") + ")",
              text(random, depth));
      case 4 -> twoValued(comparison, text(random, depth), text(random, 0));
      case 5 -> same("flag");
      case 6 ->
          alike(
              pick(random, "(NOT %s)", "(%s IS TRUE)", "(%s IS NOT FALSE)"),
              condition(random, depth - 1));
      default ->
          alike(
              "(%s " + pick(random, "AND", "OR") + " %s)",
              condition(random, depth - 1),
              condition(random, depth - 1));
    };
  }

  private static RandomExpression twoValued(String text, RandomExpression... parts) {
    return of("(" + text + ")", "coalesce(" + text + ", false)", parts);
  }
}
