package io.schemacache.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Serializable;
import java.nio.file.Paths;
import java.util.Base64;
import java.util.function.LongConsumer;
import org.apache.flink.util.InstantiationUtil;

/**
 * A JVM of its own for one reading, so that neither source gains from the other's compiled code or
 * static caches.
 */
final class ReadingProcess {
  /** Tells our lines from the JVM's own. */
  private static final String MARK = "schema-cache-trial ";

  private final Process process;

  /** The reading holds the password, so it goes through a pipe and not on the command line. */
  ReadingProcess(Installation installation, Reading reading) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(
            Paths.get(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:-OmitStackTraceInFastThrow",
            ReadingMain.class.getName());
    command.environment().put("CLASSPATH", installation.classPath());
    process = command.redirectErrorStream(true).start();
    process.getOutputStream().write(InstantiationUtil.serializeObject(reading));
    process.getOutputStream().flush();
  }

  /** Sends a count of changes so far, or the {@link Result}. */
  static void send(PrintStream out, Serializable message) throws IOException {
    out.println(
        MARK + Base64.getEncoder().encodeToString(InstantiationUtil.serializeObject(message)));
    out.flush();
  }

  Result await(LongConsumer progress)
      throws IOException, ClassNotFoundException, InterruptedException, CannotRun {
    BufferedReader lines =
        new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.startsWith(MARK)) {
        Object message =
            InstantiationUtil.deserializeObject(
                Base64.getDecoder().decode(line.substring(MARK.length())),
                Result.class.getClassLoader());
        if (message instanceof Result) {
          return (Result) message;
        }
        progress.accept((Long) message);
      }
    }
    throw new CannotRun(
        "The process that read the log ended early, with exit code " + process.waitFor() + ".");
  }

  void end() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }
}
