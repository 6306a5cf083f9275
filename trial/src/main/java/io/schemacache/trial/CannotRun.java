package io.schemacache.trial;

import java.util.regex.Pattern;

/** Ends the trial with one line, which names the cause. */
final class CannotRun extends Exception {
  private static final long serialVersionUID = 1L;
  private static final Pattern LINE_END = Pattern.compile("\\s*\\R\\s*");

  CannotRun(String message) {
    super(LINE_END.matcher(message.trim()).replaceAll(" "));
  }
}
