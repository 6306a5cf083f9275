package io.schemacache.postgres;

import io.schemacache.testkit.StandInPostgresFactory;
import java.util.Map;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.event.Event;

/** The sources that link to the connector, which the YAML route's class path lacks. */
final class JavaSources {
  private JavaSources() {}

  static Source<Event, ?, ?> stock(Map<String, String> options) {
    return StandInPostgresFactory.source(options, new StandInPostgresFactory.Deserializer());
  }

  static Source<Event, ?, ?> wrapped(
      Map<String, String> stockOptions, Map<String, String> options) {
    CachingDeserializer.Builder builder =
        CachingDeserializer.builder(new StandInPostgresFactory.Deserializer())
            .inferenceIgnoresValues(true)
            .verifyEvery(Long.parseLong(options.getOrDefault("schema-cache.verify-every", "0")))
            .catalogEnabled(!"false".equals(options.get("schema-cache.catalog.enabled")))
            .pgoutputEnabled(!"false".equals(options.get("schema-cache.pgoutput.enabled")));
    return CachingSource.wrap(StandInPostgresFactory.source(stockOptions, builder.build()));
  }
}
