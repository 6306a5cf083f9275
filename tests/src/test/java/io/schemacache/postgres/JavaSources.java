package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.CellDeserializer;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.StandInPostgresFactory;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.TreeMap;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.common.factories.FactoryHelper;
import org.apache.flink.cdc.common.source.DataSource;
import org.apache.flink.cdc.common.source.FlinkSourceProvider;

/** The sources that link to the connector, which the YAML route's class path lacks. */
final class JavaSources {
  private JavaSources() {}

  /** Returns a source of a YAML source's options, by this suite's route. */
  static Source<Event, ?, ?> of(boolean cached, Map<String, String> options) throws IOException {
    Map<String, String> stock = new TreeMap<>(options);
    stock
        .keySet()
        .removeIf(key -> key.startsWith("schema-cache.") || key.equals(Pipeline.BEHAVIOR));
    String cellsInto = stock.remove(CellDeserializer.OPTION);
    if (cellsInto != null) {
      Source<Event, ?, ?> own =
          StandInPostgresFactory.source(stock, new CellDeserializer(cellsInto));
      return cached ? CachingSource.wrap(own) : own;
    }
    if (Rig.ROUTE != Rig.Route.JAVA) {
      DataSource source = cached ? fromOurFactory(options) : StandInPostgresFactory.create(stock);
      return ((FlinkSourceProvider) source.getEventSourceProvider()).getSource();
    }
    if (!cached) {
      return StandInPostgresFactory.source(stock, new StandInPostgresFactory.Deserializer());
    }
    CachingDeserializer.Builder builder =
        CachingDeserializer.builder(new StandInPostgresFactory.Deserializer())
            .inferenceIgnoresValues(true)
            .verifyEvery(Long.parseLong(options.getOrDefault("schema-cache.verify-every", "0")))
            .catalogEnabled(!"false".equals(options.get("schema-cache.catalog.enabled")))
            .pgoutputEnabled(!"false".equals(options.get("schema-cache.pgoutput.enabled")));
    return CachingSource.wrap(StandInPostgresFactory.source(stock, builder.build()));
  }

  private static DataSource fromOurFactory(Map<String, String> given) throws IOException {
    Map<String, String> options = new TreeMap<>(given);
    options.put("schema-cache.inference-ignores-values", "true");
    String behavior = Objects.toString(options.remove(Pipeline.BEHAVIOR), "lenient");
    Path standIn = Shared.folder().resolve("stand-in");
    Files.writeString(
        Files.createDirectories(standIn.resolve("META-INF/services"))
            .resolve(Factory.class.getName()),
        StandInPostgresFactory.class.getName());
    try (URLClassLoader loader = new URLClassLoader(new URL[] {standIn.toUri().toURL()})) {
      DataSourceFactory factory =
          (DataSourceFactory)
              ServiceLoader.load(Factory.class, loader).stream()
                  .map(ServiceLoader.Provider::get)
                  .filter(each -> each.identifier().equals("postgres-cached"))
                  .findFirst()
                  .orElseThrow();
      assertThat(Release.locationOf(factory.getClass()).getPath()).endsWith("-shaded.jar");
      return factory.createDataSource(
          new FactoryHelper.DefaultContext(
              Configuration.fromMap(options),
              Configuration.fromMap(Map.of(Pipeline.BEHAVIOR, behavior)),
              loader));
    }
  }
}
