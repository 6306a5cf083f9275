package io.schemacache.internal.source;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.mysql.CachingSource;
import io.schemacache.testkit.Programs;
import java.io.InvalidObjectException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cluster that loads our jar, parent first, and lacks parts of Flink CDC. */
class MissingConnectorIT {
  /** Without Flink CDC, without any connector, and with its own jars but not the source's. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        ".*(flink-cdc-|flink-connector-|debezium).*",
        ".*(flink-connector-|debezium).*",
        ".*flink-connector-mysql.*"
      })
  void readingTheSourceNamesTheJar(String missing) throws Exception {
    Source<?, ?, ?> any = new NumberSequenceSource(1, 2);
    String name = NumberSequenceSource.class.getName();
    // The same bytes, as if the wrapped source were a class of the connector.
    String official = "org.apache.flink.cdc.connectors.mysql.source.MySqlSource";
    byte[] stream =
        new String(
                InstantiationUtil.serializeObject(CachingSource.wrap(any)),
                StandardCharsets.ISO_8859_1)
            .replace((char) name.length() + name, (char) official.length() + official)
            .getBytes(StandardCharsets.ISO_8859_1);
    List<URL> jars = new ArrayList<>();
    for (Path jar : Programs.ownClassPath()) {
      if (!jar.toString().matches(missing)) {
        jars.add(jar.toUri().toURL());
      }
    }

    try (URLClassLoader cluster =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      assertThatThrownBy(() -> InstantiationUtil.deserializeObject(stream, cluster))
          .isInstanceOf(InvalidObjectException.class)
          .hasMessageContainingAll(
              "did not reach the cluster",
              "flink-cdc-pipeline-connector-mysql-<version>.jar",
              "flink-cdc-dist");
    }
  }
}
