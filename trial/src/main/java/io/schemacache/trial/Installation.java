package io.schemacache.trial;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The class path of the user's own Flink CDC command line, with this jar in place of any other of
 * ours.
 */
final class Installation {
  private final Arguments arguments;
  private final List<Path> jars = new ArrayList<>();

  Installation(Arguments arguments) throws CannotRun, IOException, URISyntaxException {
    this.arguments = arguments;
    jars.add(
        Paths.get(Installation.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
    addLib("--flink-home", arguments.flinkHome);
    addLib("--cdc-home", arguments.cdcHome);
    for (Path jar : arguments.jars) {
      if (!Files.isRegularFile(jar)) {
        throw new CannotRun("--jar " + jar + " is not a file.");
      }
      jars.add(jar);
    }
  }

  private void addLib(String flag, Path home) throws CannotRun, IOException {
    if (!Files.isDirectory(home.resolve("lib"))) {
      throw new CannotRun(
          flag
              + " "
              + home
              + (Files.isDirectory(home)
                  ? " has no folder lib. Name the folder that holds bin and lib."
                  : " is not a folder."));
    }
    try (Stream<Path> files = Files.walk(home.resolve("lib"), FileVisitOption.FOLLOW_LINKS)) {
      files
          .filter(file -> file.toFile().getName().matches("(?!schema-cache-).*\\.jar"))
          .sorted()
          .forEach(jars::add);
    }
  }

  /** Returns a loader of all of it, this jar included. */
  ClassLoader newLoader() throws CannotRun, IOException {
    URL[] urls = new URL[jars.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = jars.get(i).toUri().toURL();
    }
    ClassLoader loader = new URLClassLoader(urls, ClassLoader.getSystemClassLoader().getParent());
    if (loader.getResource("org/apache/flink/connector/base/source/reader/SourceReaderBase.class")
        == null) {
      throw new CannotRun("--flink-home " + arguments.flinkHome + " has no flink-dist jar in lib.");
    }
    if (loader.getResource("org/apache/flink/cdc/cli/parser/YamlPipelineDefinitionParser.class")
        == null) {
      throw new CannotRun("--cdc-home " + arguments.cdcHome + " has no flink-cdc-dist jar in lib.");
    }
    return loader;
  }

  String classPath() {
    return jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }
}
