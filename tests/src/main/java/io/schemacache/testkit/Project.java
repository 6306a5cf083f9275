package io.schemacache.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The checkout, and the jars that its build has made. */
public final class Project {
  /** Tests run in their module's folder, and benchmarks in the checkout's. */
  public static final Path ROOT =
      Path.of(Files.exists(Path.of("tests/releases.txt")) ? "." : "..")
          .toAbsolutePath()
          .normalize();

  private Project() {}

  /** Returns a module's packaged jar, with a classifier such as "-shaded", or none. */
  public static Path jar(String module, String classifier) {
    return jarIn(ROOT, module, classifier);
  }

  /** The same, in any checkout of this project. */
  public static Path jarIn(Path checkout, String module, String classifier) {
    Path jar =
        checkout
            .resolve(module)
            .resolve("target")
            .resolve(
                "schema-cache-"
                    + module.replace("-adapter", "")
                    + "-"
                    + versionOf(checkout)
                    + classifier
                    + ".jar");
    if (!Files.exists(jar)) {
      throw new IllegalStateException(jar + " is missing. Build with 'mvn package' or later.");
    }
    return jar;
  }

  public static String read(String file) {
    try {
      return Files.readString(ROOT.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String version() {
    return versionOf(ROOT);
  }

  private static String versionOf(Path checkout) {
    return Pattern.compile("<version>(.*)</version>")
        .matcher(read(checkout.resolve("pom.xml").toString()))
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }
}
