package io.schemacache.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** One row of {@code releases.txt}, and the jars of its releases. */
public record MatrixRow(String cdc, String flink, List<String> suites) {
  public static List<MatrixRow> all() {
    return Project.read("tests/releases.txt")
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> List.of(line.split(" +")))
        .map(words -> new MatrixRow(words.get(0), words.get(1), words.subList(2, words.size())))
        .toList();
  }

  /**
   * Has Maven resolve profiles of {@code classpath/pom.xml}, once per build.
   *
   * @param properties more arguments for Maven, such as a library's version
   */
  public List<Path> resolve(String profiles, String... properties) throws Exception {
    Path pom = Project.ROOT.resolve("tests/classpath/pom.xml");
    List<String> arguments =
        new ArrayList<>(
            List.of("-Dcdc.version=" + cdc, "-Dflink.version=" + flink, "-P" + profiles));
    arguments.addAll(List.of(properties));
    int inputs = Objects.hash(arguments, Files.readString(pom), Project.read("pom.xml"));
    Path result =
        Project.ROOT.resolve("tests/target/classpaths/" + cdc + "-" + profiles + "-" + inputs);
    return classPathOf(pom, result, arguments);
  }

  /** Has Maven resolve a project into a file, unless that is there. */
  public static List<Path> classPathOf(Path pom, Path result, List<String> options)
      throws Exception {
    List<String> arguments = new ArrayList<>(options);
    if (!Files.exists(result)) {
      // Another suite may be asking for the same, and must not read half a file.
      Path partial = Files.createTempFile(Files.createDirectories(result.getParent()), "new", "");
      String home = System.getProperty("maven.home");
      arguments.add(0, home == null ? "mvn" : Path.of(home, "bin", "mvn").toString());
      Optional.ofNullable(System.getProperty("maven.repo.local"))
          .ifPresent(repository -> arguments.add("-Dmaven.repo.local=" + repository));
      arguments.addAll(
          List.of(
              "-B",
              "-q",
              "-f",
              pom.toString(),
              "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
              "-Dmdep.outputFile=" + partial));
      Programs.run(arguments);
      Files.move(partial, result, StandardCopyOption.ATOMIC_MOVE);
    }
    return Stream.of(Files.readString(result).split(File.pathSeparator)).map(Path::of).toList();
  }

  /** Returns Flink with its SQL planner, and a database's official SQL connector. */
  public List<Path> sqlClassPath(String type) throws Exception {
    return resolve("cluster,table,driver,sql-" + type);
  }
}
