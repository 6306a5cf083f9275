package io.schemacache.testkit;

import com.github.stefanbirkner.systemlambda.SystemLambda;
import java.util.List;
import org.apache.flink.util.function.RunnableWithException;

/** Captures what this library logs. The tests' SLF4J binding writes to standard error. */
public final class Logs {
  private Logs() {}

  public static List<String> of(RunnableWithException action) throws Exception {
    return all(action)
        .lines()
        .filter(line -> line.matches(".*(INFO|WARN|ERROR) io[.]schemacache[.].*"))
        .toList();
  }

  /** Returns what anyone logs, with stack traces. */
  public static String all(RunnableWithException action) throws Exception {
    return SystemLambda.tapSystemErr(action::run);
  }
}
