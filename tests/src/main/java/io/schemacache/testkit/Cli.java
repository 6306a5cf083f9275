package io.schemacache.testkit;

import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Flink CDC's real command line, run in this JVM. */
public final class Cli {
  private Cli() {}

  /**
   * Submits a YAML pipeline.
   *
   * @param lib what the CLI's lib folder holds, beside the class path
   */
  public static void run(
      Map<String, String> flinkSettings,
      Path folder,
      String yaml,
      List<Path> lib,
      List<String> flags)
      throws Exception {
    Path home = Files.createTempDirectory(folder, "flink-home");
    Files.write(
        Files.createDirectory(home.resolve("conf")).resolve("flink-conf.yaml"),
        flinkSettings.entrySet().stream()
            .map(entry -> entry.getKey() + ": " + entry.getValue())
            .toList());
    List<String> arguments =
        new ArrayList<>(
            List.of(
                Files.writeString(home.resolve("pipeline.yaml"), yaml).toString(),
                "--flink-home",
                home.toString()));
    arguments.addAll(flags);
    List<URL> jars = new ArrayList<>();
    for (Path jar : lib) {
      jars.add(jar.toUri().toURL());
    }
    Thread thread = Thread.currentThread();
    ClassLoader original = thread.getContextClassLoader();
    // Left open: the connector's pool threads outlive the call, as they cannot in a real CLI
    // process.
    thread.setContextClassLoader(new URLClassLoader(jars.toArray(URL[]::new), original));
    try {
      Class.forName("org.apache.flink.cdc.cli.CliFrontend")
          .getMethod("main", String[].class)
          .invoke(null, (Object) arguments.toArray(String[]::new));
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    } finally {
      thread.setContextClassLoader(original);
    }
  }
}
