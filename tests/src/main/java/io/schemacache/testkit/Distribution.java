package io.schemacache.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An installation of Flink CDC: an unpacked distribution, or else Maven's jars of the release that
 * has the suite {@code official}.
 */
public final class Distribution {
  private static final Pattern DIST_JAR = Pattern.compile("flink-cdc-dist-(.*)\\.jar");

  private final MatrixRow row;
  private final Path lib;

  private Distribution(MatrixRow row, Path lib) {
    this.row = row;
    this.lib = lib;
  }

  /** Returns the one in the folder that the property {@code cdc.home} names, or else Maven's. */
  public static Distribution configured() throws IOException {
    String home = System.getProperty("cdc.home", "");
    if (home.isBlank()) {
      return fromMaven();
    }
    Path lib = Project.ROOT.resolve(home).resolve("lib");
    String version =
        DIST_JAR.matcher(find(lib, "flink-cdc-dist-").getFileName().toString()).replaceAll("$1");
    // The row with the same suffix, such as -2.2, or else the last that is not newer.
    MatrixRow row =
        MatrixRow.all().stream()
            .filter(known -> Release.compare(known.cdc(), version) <= 0)
            .filter(known -> known.flink().startsWith("2.") == version.contains("-2."))
            .reduce((older, newer) -> newer)
            .orElseThrow(() -> new IllegalStateException("releases.txt has no row for " + version));
    return new Distribution(new MatrixRow(version, row.flink(), List.of()), lib);
  }

  /** Returns the configured distribution's connector, for a constant. */
  public static Path connectorOf(String type) {
    try {
      return configured().connector(type);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  public static Distribution fromMaven() {
    return new Distribution(
        MatrixRow.all().stream()
            .filter(row -> row.suites().contains("official"))
            .findFirst()
            .orElseThrow(),
        null);
  }

  public MatrixRow release() {
    return row;
  }

  public boolean isUnpacked() {
    return lib != null;
  }

  /** Returns Flink, the CLI and the MySQL driver, but no connector. */
  public List<Path> runtime() throws Exception {
    if (!isUnpacked()) {
      return row.resolve("cluster,driver,cli");
    }
    List<Path> jars = new ArrayList<>(row.resolve("cluster,driver"));
    jars.add(find(lib, "flink-cdc-dist-"));
    // Flink CDC is built on Flink 1's copy of Guava.
    MatrixRow.all().get(0).resolve("guava").stream()
        .filter(jar -> !jars.contains(jar))
        .forEach(jars::add);
    return jars;
  }

  /** Returns the jar of a pipeline connector, such as {@code mysql}. */
  public Path connector(String type) throws Exception {
    if (isUnpacked()) {
      return find(lib, "flink-cdc-pipeline-connector-" + type + "-");
    }
    if (type.equals("doris")) {
      return row.resolve("doris").get(0);
    } else if (!type.equals("mysql")) {
      throw new IllegalStateException(
          "Flink CDC "
              + row.cdc()
              + " has no "
              + type
              + " pipeline connector. Name a distribution that has.");
    }
    return row.resolve("connector").get(0);
  }

  /** Returns all that runs a connector on one class path, with the relocated test kit. */
  public List<Path> classPathWith(String type) throws Exception {
    List<Path> jars =
        new ArrayList<>(
            List.of(
                Project.jar("tests", "-shaded"),
                Project.jar(type + "-adapter", "-shaded"),
                connector(type)));
    jars.addAll(runtime());
    return jars;
  }

  private static Path find(Path lib, String prefix) throws IOException {
    try (Stream<Path> files = Files.isDirectory(lib) ? Files.list(lib) : Stream.empty()) {
      return files
          .filter(file -> file.getFileName().toString().startsWith(prefix))
          .findFirst()
          .orElseThrow(
              () ->
                  new IllegalStateException(
                      lib
                          + " has no "
                          + prefix
                          + "<version>.jar. Name an unpacked Flink CDC distribution, with the connector jars in lib."));
    }
  }
}
