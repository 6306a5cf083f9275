package io.schemacache.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.CachingSource;
import io.schemacache.mysql.CachingTypeInference;
import io.schemacache.testkit.LibraryLoader;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Stock;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.junit.jupiter.api.Test;

/** Runs on the plain and on the official class path, each time with the jar meant for the other. */
class WrongJarIT {
  @Test
  void everyEntryPointNamesTheRightJar() throws Exception {
    Path wrong = Project.jar("mysql-adapter", Stock.isOfficial() ? "" : "-shaded");
    String right =
        Stock.isOfficial()
            ? "Use schema-cache-mysql-<version>-shaded.jar"
            : "Use the plain schema-cache-mysql-<version>.jar";
    String builtFor =
        Stock.isOfficial()
            ? "built for org.apache.kafka."
            : "built for org.apache.flink.cdc.connectors.shaded.";
    try (LibraryLoader loader = new LibraryLoader(wrong.toUri().toURL())) {
      assertThat(
              List.of(
                  catchThrowable(
                      () ->
                          loader.wrap(
                              CachingDeserializer.class,
                              DebeziumEventDeserializationSchema.class,
                              Stock.create(DebeziumChangelogMode.ALL))),
                  catchThrowable(
                      () ->
                          loader.wrap(
                              CachingTypeInference.class,
                              SchemaDataTypeInference.class,
                              new DebeziumSchemaDataTypeInference())),
                  catchThrowable(
                      () ->
                          loader.wrap(
                              CachingSource.class, Source.class, new NumberSequenceSource(1, 2)))))
          .allSatisfy(
              thrown ->
                  assertThat(thrown)
                      .isInstanceOf(IllegalStateException.class)
                      .hasMessageContainingAll(right, builtFor));
    }
  }
}
