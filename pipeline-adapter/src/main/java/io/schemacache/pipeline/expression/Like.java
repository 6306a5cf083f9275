package io.schemacache.pipeline.expression;

import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One LIKE of an expression. Stock searches for its pattern as a regular expression, and people
 * have written those. So a pattern is SQL's only if it has an ESCAPE, or has a {@code %} and no
 * sure sign of a regular expression. Compiled expressions call it.
 */
public final class Like {
  private static final Pattern REGULAR = Pattern.compile("^\\^|\\.[*+]|\\\\[dws]");

  private final boolean negated;
  private String text = "";
  private @Nullable Object escape;
  private Pattern compiled = Pattern.compile("");

  Like(boolean negated) {
    this.negated = negated;
  }

  public static @Nullable Object matches(
      Like like, @Nullable Object value, @Nullable Object pattern) {
    return matches(like, value, pattern, null);
  }

  public static @Nullable Object matches(
      Like like, @Nullable Object value, @Nullable Object pattern, @Nullable Object escape) {
    return value == null || pattern == null
        ? null
        : (Object)
            (like.negated != like.compile((String) pattern, escape).matcher((String) value).find());
  }

  private Pattern compile(String pattern, @Nullable Object given) {
    if (!pattern.equals(text) || !Objects.equals(given, escape)) {
      boolean isSql = given != null || (pattern.contains("%") && !REGULAR.matcher(pattern).find());
      compiled =
          Pattern.compile(
              isSql ? fromSql(pattern, given == null ? "\\" : (String) given) : pattern);
      text = pattern;
      escape = given;
    }
    return compiled;
  }

  private static String fromSql(String pattern, String escape) {
    StringBuilder regular = new StringBuilder("(?s)\\A");
    for (PrimitiveIterator.OfInt rest = pattern.codePoints().iterator(); rest.hasNext(); ) {
      int next = rest.nextInt();
      if (escape.indexOf(next) == 0 && rest.hasNext()) {
        regular.append(literal(rest.nextInt()));
      } else {
        regular.append(next == '%' ? ".*" : next == '_' ? "." : literal(next));
      }
    }
    return regular.append("\\z").toString();
  }

  private static String literal(int character) {
    return "\\x{" + Integer.toHexString(character) + "}";
  }
}
