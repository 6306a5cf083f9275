package io.schemacache.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Project;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged plain jar, under a consumer's program, on the oldest and the newest Java. */
class OtherJvmsIT {
  @TempDir Path folder;

  @Test
  void runsOnJava8() throws Exception {
    assertThat(versionThatRan("java8.home")).isEqualTo("1.8");
  }

  @Test
  void runsOnTheNewestJava() throws Exception {
    assertThat(Integer.parseInt(versionThatRan("newestJava.home"))).isGreaterThanOrEqualTo(21);
  }

  private String versionThatRan(String property) throws Exception {
    String home = System.getProperty(property);
    assertThat(home)
        .withFailMessage("This test needs -D%s=<the folder of that JDK>", property)
        .isNotBlank();
    Path output = folder.resolve("output");
    String classPath =
        "target/java8-program" + File.pathSeparator + System.getProperty("java.class.path");
    assertThat(classPath).contains(Project.jar("mysql-adapter", "").toString());
    Process java =
        new ProcessBuilder(
                Path.of(home, "bin", "java").toString(), "-cp", classPath, "example.Adoption")
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    int status = java.waitFor();
    String printed = Files.readString(output).strip();
    assertThat(status).as(printed).isZero();
    assertThat(printed).contains("Same events on Java ");
    return printed.substring(printed.lastIndexOf(' ') + 1);
  }
}
