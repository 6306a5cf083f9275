package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The trial's jar, run as a user runs it. */
public final class TrialProcess implements AutoCloseable {
  public final Process process;
  private final Path out;
  private final Path err;

  public TrialProcess(Path folder, String yaml, List<String> flags) throws IOException {
    Path own = Files.createTempDirectory(folder, "trial");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-jar",
                Project.jar("trial", "").toString(),
                Files.writeString(own.resolve("pipeline.yaml"), yaml).toString()));
    command.addAll(flags);
    out = own.resolve("out");
    err = own.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    // Its readings inherit this.
    builder.environment().put("JAVA_TOOL_OPTIONS", String.join(" ", Programs.SHORT_LIVED));
    process = builder.start();
  }

  /** Returns a new folder whose lib has these jars. */
  public static String home(Path folder, List<Path> jars) throws IOException {
    Path lib = Files.createDirectory(Files.createTempDirectory(folder, "home").resolve("lib"));
    for (Path jar : jars) {
      Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar.toAbsolutePath());
    }
    return lib.getParent().toString();
  }

  /** Returns the flags for the configured distribution, with these jars in its lib folder too. */
  public static List<String> folders(Path folder, Path... more) throws Exception {
    List<Path> cdc = new ArrayList<>(List.of(more));
    List<Path> flink = new ArrayList<>();
    Distribution.configured()
        .runtime()
        .forEach(
            jar -> (jar.getFileName().toString().startsWith("flink-cdc") ? cdc : flink).add(jar));
    return new ArrayList<>(
        List.of("--cdc-home", home(folder, cdc), "--flink-home", home(folder, flink)));
  }

  /** Waits until the range has begun. */
  public TrialProcess collecting() throws Exception {
    return await("Collecting changes");
  }

  public TrialProcess await(String step) throws Exception {
    Await.until(
        step,
        () -> {
          boolean alive = process.isAlive();
          assertThat(alive || err().contains(step))
              .as("The trial ended: %s%s", err(), out())
              .isTrue();
          return err().contains(step);
        });
    return this;
  }

  /** Waits for the end, and returns the report. */
  public String report(int exitCode) throws Exception {
    assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("it ended by itself: %s", err()).isTrue();
    assertThat(process.exitValue()).as("%s%s", err(), out()).isEqualTo(exitCode);
    assertThat(out() + err()).doesNotContain(DatabaseServer.PASSWORD, "secret");
    return out();
  }

  /** Waits for an end with no report, and returns the one line that says why. */
  public String refusal() throws Exception {
    assertThat(report(2)).isEmpty();
    assertThat(err()).doesNotContain("\tat ").containsOnlyOnce("Could not run: ");
    return err().lines().reduce((earlier, later) -> later).orElseThrow();
  }

  public String err() throws IOException {
    return Files.readString(err);
  }

  private String out() throws IOException {
    return Files.readString(out);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
