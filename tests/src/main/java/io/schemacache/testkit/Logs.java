package io.schemacache.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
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
    PrintStream original = System.err;
    ByteArrayOutputStream captured = new ByteArrayOutputStream();
    System.setErr(new PrintStream(captured, true, UTF_8));
    try {
      action.run();
    } finally {
      System.setErr(original);
      original.print(captured.toString(UTF_8));
    }
    return captured.toString(UTF_8);
  }
}
