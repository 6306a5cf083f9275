package io.schemacache.internal.output.event.delegate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.internal.output.event.ForwardingDeserializer;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.StandInDeserializer;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectorTest {
  @ParameterizedTest
  @CsvSource({
    "mysql, MySQL, .MySqlEventDeserializer, true",
    "postgres, Postgres, .PostgresEventDeserializer, false"
  })
  void eachAdapterDescribesItsConnector(
      String identifier, String title, String deserializer, boolean binlog) {
    Connector connector = Connector.named(identifier);

    assertThat(connector.title()).isEqualTo(title);
    assertThat(connector.deserializer()).endsWith(deserializer);

    assertThat(connector.parts().contains("binlog")).isEqualTo(binlog);
  }

  @Test
  void aMissingDescriptionIsNamed() {
    assertThatThrownBy(() -> Connector.named("db2"))
        .hasMessageContaining("META-INF/schema-cache/db2.properties is missing");
  }

  @Test
  void aUsersDeserializerMayShowItsRecordsToOthers() {
    CachingDeserializer cached = CachingDeserializer.wrap(new StandInDeserializer());

    assertThat(
            Connector.named("mysql")
                .isDeserializerOrSubclass(ForwardingDeserializer.behind(cached).getClass()))
        .isFalse();
  }

  @Test
  void aDescriptionIsReadWhileOtherJobsCloseTheSameJar(@TempDir Path folder) throws Exception {
    Path jar = folder.resolve("shared.jar");
    try (FileSystem zip = FileSystems.newFileSystem(jar, Map.of("create", "true"))) {
      Files.writeString(
          Files.createDirectories(zip.getPath("META-INF/schema-cache")).resolve("db2.properties"),
          "title=Db2\n" + "#\n".repeat(50_000));
    }
    URL[] jars = {jar.toUri().toURL(), Release.locationOf(Connector.class)};
    Callable<Object> job =
        () -> {
          Object title = null;
          for (int i = 0; i < 100; i++) {
            try (URLClassLoader loader =
                new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
              Class<?> type = loader.loadClass(Connector.class.getName());
              title =
                  type.getMethod("title")
                      .invoke(type.getMethod("named", String.class).invoke(null, "db2"));
            }
          }
          return title;
        };
    FutureTask<Object> other = new FutureTask<>(job);
    new Thread(other).start();
    assertThat(List.of(job.call(), other.get())).containsOnly("Db2");
  }
}
