package io.schemacache.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.MatrixRow;
import io.schemacache.testkit.Programs;
import io.schemacache.testkit.Rig.Route;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs each suite of the active profiles on each of its releases. Releases share class names, so
 * every run has a JVM of its own. More run than there are cores, since each often waits for a poll.
 * {@code -Dsuites=<regex>} picks runs by name, {@code -Dclasses=<regex>} their test classes, and
 * {@code -Dmethods=<regex>} their tests.
 */
class MatrixIT {
  /** The settings that a user may give Maven for the suites. */
  private static final Pattern PASSED_ON =
      Pattern.compile(
          "cdc\\.home|mysqld|postgres(-.*)?|harm\\..*|java8\\.home|newestJava\\.home|maven\\.home|maven\\.repo\\.local|binlog\\..*|pgoutput\\..*|cases\\..*|soak\\..*|savepoint\\.from|jqwik\\..*");

  private final ExecutorService lanes =
      Executors.newFixedThreadPool(2 * Runtime.getRuntime().availableProcessors() + 1);

  @AfterEach
  void stop() {
    lanes.shutdownNow();
  }

  @TestFactory
  Stream<DynamicTest> suites() throws Exception {
    Distribution distribution = Distribution.configured();
    List<DynamicTest> runs = new ArrayList<>();
    for (Suite suite : Suite.values()) {
      for (MatrixRow row : MatrixRow.all()) {
        if (row.suites().contains(suite.name().toLowerCase(Locale.ROOT))) {
          add(runs, suite, suite.route == Route.YAML ? distribution.release() : row);
        }
      }
      if (distribution.isUnpacked() && suite.needsDistribution()) {
        add(runs, suite, distribution.release());
      }
    }
    assertThat(runs).as("suites that were picked").isNotEmpty();
    return runs.stream();
  }

  private void add(List<DynamicTest> runs, Suite suite, MatrixRow row) throws IOException {
    String name = suite.name().toLowerCase(Locale.ROOT) + "-" + row.cdc();
    if (!System.getProperty("profiles", "").contains(suite.profile)
        || !name.matches(System.getProperty("suites", ".*"))) {
      return;
    }
    for (int part = 0; part < suite.parts.size(); part++) {
      List<String> classes = classesOf(suite.parts.get(part));
      String title = suite.parts.size() == 1 ? name : name + "-part" + (part + 1);
      if (!classes.isEmpty()) {
        Future<?> result =
            lanes.submit(
                () -> {
                  run(title, suite, classes, row, classPathOf(suite, row));
                  return null;
                });
        runs.add(DynamicTest.dynamicTest(title, result::get));
      }
    }
  }

  /** One at a time, since two Mavens that download the same file can spoil it. */
  private synchronized List<Path> classPathOf(Suite suite, MatrixRow row) throws Exception {
    return suite.classPath(row);
  }

  private static void run(
      String name, Suite suite, List<String> classes, MatrixRow row, List<Path> classPath)
      throws Exception {
    // Tests compare exception messages, which the JIT drops from hot throw sites by default.
    List<String> options =
        new ArrayList<>(
            List.of(
                "-ea", "-Xmx2g", "-XX:-OmitStackTraceInFastThrow", "-Dcdc.release=" + row.cdc()));
    System.getProperties().stringPropertyNames().stream()
        .filter(PASSED_ON.asMatchPredicate())
        .forEach(key -> options.add("-D" + key + "=" + System.getProperty(key)));
    options.add("-Droute=" + suite.route);
    options.addAll(Programs.SHORT_LIVED);
    if (suite == Suite.CAFFEINE_3) {
      options.add("-Dcaffeine.release=" + Suite.CAFFEINE_3_VERSION);
    }

    Path log = Files.createDirectories(Path.of("target/suites")).resolve(name + ".log");
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "execute",
                "--disable-ansi-colors",
                "--details=testfeed",
                "--fail-if-no-tests",
                "--exclude-tag=not-" + suite.route,
                "--exclude-tag=not-" + suite.route + "-" + row.cdc(),
                "--reports-dir=" + log.resolveSibling(name)));
    classes.forEach(type -> arguments.add("--select-class=" + type));
    String methods =
        System.getProperty("savepoint.from") == null ? ".*" : "aSavepointOfTheLastRelease.*";
    arguments.add("--include-methodname=.*#(" + System.getProperty("methods", methods) + ")");
    Process jvm =
        new ProcessBuilder(
                Programs.java(
                    options, classPath, "org.junit.platform.console.ConsoleLauncher", arguments))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jvm.waitFor(1, TimeUnit.HOURS)).as("%s ended", name).isTrue();
    } finally {
      jvm.destroy();
    }
    String printed = new String(Files.readAllBytes(log), UTF_8);
    printed
        .lines()
        .filter(line -> line.matches("Test run finished.*|.* tests successful .*"))
        .forEach(line -> System.out.println(name + ": " + line));
    int failed = printed.indexOf(":: FAILED");
    int from =
        failed < 0 ? Math.max(0, printed.length() - 20_000) : printed.lastIndexOf('\n', failed) + 1;
    assertThat(jvm.exitValue())
        .withFailMessage(
            "%s failed; see %s%n%s",
            name, log, printed.substring(from, Math.min(printed.length(), from + 20_000)))
        .isZero();
    assertThat(printed)
        .as("%s ran every test", name)
        .contains(
            " 0 containers skipped",
            " 0 containers aborted",
            " 0 tests skipped",
            " 0 tests aborted");
  }

  private static List<String> classesOf(String pattern) throws IOException {
    Path root = Path.of("src/test/java");
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .filter(file -> file.getFileName().toString().matches("(" + pattern + ")\\.java"))
          .filter(
              file ->
                  file.getFileName()
                      .toString()
                      .matches("(" + System.getProperty("classes", ".*") + ")\\.java"))
          .map(
              file ->
                  root.relativize(file)
                      .toString()
                      .replace(".java", "")
                      .replace(File.separatorChar, '.'))
          .sorted()
          .toList();
    }
  }
}
