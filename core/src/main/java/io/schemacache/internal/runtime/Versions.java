package io.schemacache.internal.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * This release's version, and the jars of others beside it. It links to no class that an older jar
 * has.
 */
public final class Versions {
  public static final String CURRENT = "0.5.0";

  /** Ends the start-up line, where no job is known. */
  public static final String SENTENCE = " Version " + CURRENT + ".";

  /** Every shaded jar holds core, and with it this file. */
  private static final String DESCRIPTION =
      "META-INF/maven/io.schemacache/schema-cache-core/pom.properties";

  private Versions() {}

  /** Returns the version of each jar that holds core, by the jar's URL. */
  public static Map<String, String> byJar(ClassLoader loader) {
    Map<String, String> versions = new TreeMap<>();
    try {
      for (URL file : Collections.list(loader.getResources(DESCRIPTION))) {
        versions.put(
            file.toString().replaceAll("^jar:|!/[^!]*$", ""),
            Resources.read(file).getProperty("version"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return versions;
  }

  /** Returns an error message if the jars are of several versions. */
  public static Optional<String> conflict(Map<String, String> byJar) {
    return new HashSet<>(byJar.values()).size() < 2
        ? Optional.empty()
        : Optional.of(
            "Schema Cache's jars of different versions are on one class path: "
                + byJar.entrySet().stream()
                    .map(jar -> jar.getKey() + " (" + jar.getValue() + ")")
                    .collect(Collectors.joining(" and "))
                + ". Keep those of one version, and remove the others.");
  }
}
