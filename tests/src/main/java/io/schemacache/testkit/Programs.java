package io.schemacache.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs other programs to their end. */
public final class Programs {
  /**
   * For a JVM that is not timed, from the one file that Maven and its tests use too. The optimizing
   * compiler would take a third of its CPU, and not repay it, and without that the JVM would keep
   * too little room for code. Huge pages, which only Linux knows, save most of its page faults.
   */
  public static final List<String> SHORT_LIVED =
      Project.read(".mvn/jvm.config").lines().filter(line -> line.startsWith("-XX:")).toList();

  private Programs() {}

  /** Returns what the program printed, or throws with that text if it fails. */
  public static String run(List<String> command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    Thread killer = new Thread(process::destroy);
    Runtime.getRuntime().addShutdownHook(killer);
    try {
      String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new IllegalStateException(
            command.get(0)
                + " failed:\n"
                + printed.substring(Math.max(0, printed.length() - 20_000)));
      }
      return printed;
    } finally {
      Runtime.getRuntime().removeShutdownHook(killer);
    }
  }

  /** Returns the command that runs a class on this Java. */
  public static List<String> java(
      List<String> options, List<Path> classPath, String mainClass, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", join(classPath), mainClass));
    command.addAll(arguments);
    return command;
  }

  /** Returns a loopback port that is free now. */
  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  public static List<Path> ownClassPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .toList();
  }

  public static String join(List<Path> classPath) {
    return classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }
}
