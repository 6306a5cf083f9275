package io.schemacache.testkit;

import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** The Flink CDC release that the build put on this run's class path. */
public final class Release {
  private Release() {}

  public static String name() {
    return System.getProperty("cdc.release", "3.5.0");
  }

  public static boolean atLeast(String version) {
    return compare(name(), version) >= 0;
  }

  /** Compares by number, so that 3.10 comes after 3.5. A suffix such as -2.2 is ignored. */
  public static int compare(String one, String other) {
    return Arrays.compare(numbers(one), numbers(other));
  }

  private static int[] numbers(String version) {
    return Stream.of((version.replaceAll("-.*", "") + ".0").split("[.]"))
        .limit(3)
        .mapToInt(Integer::parseInt)
        .toArray();
  }

  public static URL locationOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  public static Path jarOf(Class<?> type) throws URISyntaxException {
    return Path.of(locationOf(type).toURI());
  }
}
