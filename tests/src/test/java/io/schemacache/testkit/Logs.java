package io.schemacache.testkit;

import com.github.stefanbirkner.systemlambda.SystemLambda;
import java.util.List;
import org.apache.flink.util.function.RunnableWithException;

/**
 * Captures what this library logs, but for the enumerator's start-up line. The tests' SLF4J binding
 * writes to standard error.
 */
public final class Logs {
  private Logs() {}

  public static List<String> of(RunnableWithException action) throws Exception {
    return all(action)
        .lines()
        .filter(line -> line.matches(".*(INFO|WARN|ERROR) io[.]schemacache[.].*"))
        .filter(line -> !line.contains("enumerator starts"))
        .toList();
  }

  /** Returns what anyone logs, with stack traces. */
  public static String all(RunnableWithException action) throws Exception {
    return SystemLambda.tapSystemErr(action::run);
  }
}
