package io.schemacache.trial;

import java.sql.SQLException;
import java.util.Map;

/** Describes what a connector or a driver threw, with no password and no row value. */
final class Failure {
  private Failure() {}

  /** For a failure that may have met a row: its class, and where it was thrown. */
  static String withoutText(Throwable failure) {
    Throwable root = rootOf(failure);
    String kind =
        root instanceof LinkageError || root instanceof ClassNotFoundException
            ? root.toString()
            : root.getClass().getName();
    return kind
        + (root instanceof SQLException
            ? " with SQL state " + ((SQLException) root).getSQLState()
            : "")
        + (root.getStackTrace().length == 0 ? "" : " at " + root.getStackTrace()[0]);
  }

  /**
   * For a failure before any row was read: its first paragraphs, without the passwords among these
   * options.
   */
  static String withText(Throwable failure, Map<String, String> options) {
    Throwable root = rootOf(failure);
    String text =
        root instanceof SQLException || root instanceof RuntimeException
            ? String.valueOf(root.getMessage())
            : root.toString();
    text = text.replaceFirst("(?s)\\s*Supported options:.*", "");
    for (Map.Entry<String, String> option : options.entrySet()) {
      if (option.getKey().matches("(?i).*password.*") && !option.getValue().isEmpty()) {
        text = text.replace(option.getValue(), "***");
      }
    }
    return text;
  }

  private static Throwable rootOf(Throwable failure) {
    return failure.getCause() == null ? failure : rootOf(failure.getCause());
  }
}
