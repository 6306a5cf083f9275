package io.schemacache.trial;

import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import picocli.CommandLine;

/** The command. It links to nothing of Flink's, which it first has to find. */
public final class Main {
  private Main() {}

  /** Prints the report on standard output, and progress and errors on standard error. */
  public static void main(String[] words) {
    PrintStream out = System.out;
    PrintStream err = System.err;
    silenceLibraries();
    int exitCode = Verdict.COULD_NOT_RUN.exitCode;
    try {
      exitCode = run(words, out, err);
    } catch (Throwable e) {
      Throwable cause =
          e instanceof InvocationTargetException
              ? ((InvocationTargetException) e).getTargetException()
              : e;
      // The trial's loader has a CannotRun of its own. Any other message may hold a password.
      boolean ours = cause.getClass().getName().equals(CannotRun.class.getName());
      err.println(
          "Could not run: " + (ours ? cause.getMessage() : Failure.withoutText(cause) + "."));
    }
    System.exit(exitCode);
  }

  private static int run(String[] words, PrintStream out, PrintStream err) throws Exception {
    Arguments arguments = Arguments.parse(words);
    if (arguments.help) {
      CommandLine.usage(arguments, out);
      return 0;
    }
    ClassLoader loader = new Installation(arguments).newLoader();
    Thread.currentThread().setContextClassLoader(loader);
    java.lang.reflect.Method trial =
        loader
            .loadClass(Main.class.getPackage().getName() + ".Trial")
            .getDeclaredMethod("run", String[].class, PrintStream.class, PrintStream.class);
    trial.setAccessible(true);
    return (Integer) trial.invoke(null, words, out, err);
  }

  /** What the connectors log may hold row values. */
  static void silenceLibraries() {
    PrintStream nowhere =
        new PrintStream(
            new OutputStream() {
              @Override
              public void write(int ignored) {}

              @Override
              public void write(byte[] ignored, int offset, int length) {}
            });
    System.setOut(nowhere);
    System.setErr(nowhere);
  }
}
