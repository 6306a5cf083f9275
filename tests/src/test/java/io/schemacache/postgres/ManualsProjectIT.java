package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import example.JsonJob;
import io.schemacache.testkit.Await;
import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.MatrixRow;
import io.schemacache.testkit.PostgresServer;
import io.schemacache.testkit.Programs;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Shared;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.client.program.StreamContextEnvironment;
import org.apache.flink.core.execution.DefaultExecutorServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's POM has all that its job needs to run by plain {@code java}. */
class ManualsProjectIT {
  /** Runs the job in its own JVM, on a cluster that listens on loopback alone. */
  public static final class OnLoopback {
    public static void main(String[] args) throws Exception {
      Map<String, String> settings =
          new HashMap<>(Map.of("execution.target", "local", "execution.attached", "true"));
      Stream.of("rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host")
          .forEach(key -> settings.put(key, "127.0.0.1"));
      StreamContextEnvironment.setAsContext(
          new DefaultExecutorServiceLoader(),
          org.apache.flink.configuration.Configuration.fromMap(settings),
          OnLoopback.class.getClassLoader(),
          false,
          true);
      JsonJob.main(args);
    }

    private OnLoopback() {}
  }

  @Test
  void theJobPrintsItsRows(@TempDir Path folder) throws Exception {
    PostgresServer postgres = Shared.postgres();
    postgres.useNew("shop");
    postgres.execute("CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1)");
    // Our own artifact is not installed, so its jars stand in for it.
    Path pom =
        Files.writeString(
            folder.resolve("pom.xml"),
            Project.read("docs/examples/pom.xml")
                .replaceFirst("(?s)<dependency>.*?</dependency>", ""));
    List<Path> jars =
        new ArrayList<>(MatrixRow.classPathOf(pom, folder.resolve("jars"), List.of()));
    jars.addAll(
        List.of(
            Project.jar("tests", "-tests"),
            Project.jar("postgres-adapter", ""),
            Project.jar("core", "")));
    jars.addAll(MatrixRow.all().get(0).resolve("caffeine"));
    Path printed = folder.resolve("printed");

    Process job =
        new ProcessBuilder(
                Programs.java(
                    Programs.SHORT_LIVED,
                    jars,
                    OnLoopback.class.getName(),
                    List.of(Integer.toString(postgres.port()), DatabaseServer.PASSWORD)))
            .redirectErrorStream(true)
            .redirectOutput(printed.toFile())
            .start();
    try {
      Await.until(
          "the row, or a failure",
          () ->
              !job.isAlive()
                  || Pattern.compile("\"after\"|to FAILED")
                      .matcher(Files.readString(printed))
                      .find());
    } finally {
      job.destroyForcibly().waitFor();
    }

    assertThat(Files.readString(printed))
        .contains("\"after\":{\"id\":1}")
        .doesNotContain("' is off");
  }
}
