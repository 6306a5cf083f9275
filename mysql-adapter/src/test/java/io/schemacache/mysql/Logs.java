package io.schemacache.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** Captures what this library logs. The tests' SLF4J binding writes to standard error. */
final class Logs {
  interface Action {
    void run() throws Exception;
  }

  private Logs() {}

  static List<String> of(Action action) throws Exception {
    PrintStream original = System.err;
    ByteArrayOutputStream captured = new ByteArrayOutputStream();
    System.setErr(new PrintStream(captured, true, UTF_8));
    try {
      action.run();
    } finally {
      System.setErr(original);
      original.print(captured.toString(UTF_8));
    }
    return captured
        .toString(UTF_8)
        .lines()
        .filter(line -> line.contains(" io.schemacache."))
        .toList();
  }
}
