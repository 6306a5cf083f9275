package io.schemacache.testkit;

import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;

/** The Flink CDC release that the build put on this run's class path. */
public final class Release {
  private Release() {}

  public static String name() {
    return System.getProperty("cdc.release", "3.5.0");
  }

  public static boolean atLeast(String version) {
    return name().compareTo(version) >= 0;
  }

  public static URL locationOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  public static Path jarOf(Class<?> type) throws URISyntaxException {
    return Path.of(locationOf(type).toURI());
  }
}
