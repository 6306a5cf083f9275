package io.schemacache.mysql;

import java.net.URL;

/** The Flink CDC release that the build put on this run's class path. */
final class Release {
  private Release() {}

  static String name() {
    return System.getProperty("cdc.release", "3.5.0");
  }

  static boolean atLeast(String version) {
    return name().compareTo(version) >= 0;
  }

  static URL locationOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
