package io.schemacache.internal.source.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.source.ParsedOptions;
import io.schemacache.mysql.CachedMySqlSourceFactory;
import io.schemacache.mysql.CachingSource;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.common.source.DataSource;
import org.apache.flink.cdc.common.source.FlinkSourceProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The YAML factory against each release's interfaces. The official factory exists here for 3.2.0
 * only, where the pipeline tests use it, so this test supplies a {@code mysql} factory of its own.
 */
class FactoryContractTest {
  private static final List<String> calls = new ArrayList<>();
  private static Factory.Context seenByStock;

  @TempDir Path folder;

  public static class RecordingFactory implements DataSourceFactory {
    @Override
    public String identifier() {
      return "mysql";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
      return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
      return Set.of();
    }

    @Override
    @SuppressWarnings("unchecked")
    public DataSource createDataSource(Context context) {
      seenByStock = context;
      Source<?, ?, ?> source = new NumberSequenceSource(1, 2);
      return recording(
          DataSource.class,
          Map.of(
              "isParallelMetadataSource",
              true,
              "getEventSourceProvider",
              FlinkSourceProvider.of((Source<Event, ?, ?>) source)));
    }
  }

  @Test
  void everyMethodOfThisReleaseIsForwarded() throws Exception {
    DataSource source = create(Map.of());
    for (Method method : DataSource.class.getMethods()) {
      calls.clear();
      Object result = method.invoke(source);
      assertThat(calls).containsExactly(method.getName());
      assertThat(result).isNotEqualTo(false);
    }
    for (Method method : Factory.Context.class.getMethods()) {
      calls.clear();
      method.invoke(seenByStock);
      assertThat(calls)
          .isEqualTo(
              method.getName().equals("getFactoryConfiguration")
                  ? List.of()
                  : List.of(method.getName()));
    }
    assertThat(((FlinkSourceProvider) source.getEventSourceProvider()).getSource())
        .isInstanceOf(CachingSource.class);
  }

  @Test
  void stockSeesItsOwnOptionsOnly() throws Exception {
    Map<String, String> options =
        Map.of(
            "hostname",
            "db",
            "schema-cache.enabled",
            "False",
            "schema-cache.maximum-size",
            " 7",
            "schema-cache.case-insensitive-table-ids",
            "TRUE",
            "schema-cache.inference-ignores-values",
            "true",
            "schema-cache.verify-every",
            "9");
    create(options);
    assertThat(seenByStock.getFactoryConfiguration().toMap()).isEqualTo(Map.of("hostname", "db"));
    ParsedOptions parsed =
        new ParsedOptions(
            Configuration.fromMap(options), new Configuration(), Connector.named("mysql"));
    assertThat(parsed.ours.enabled()).isFalse();
    assertThat(parsed.ours)
        .hasToString(
            "maximumSize=7, caseInsensitiveTableIds=true, inferenceIgnoresValues=true, verifyEvery=9");
  }

  @Test
  void stockSeesNoPollIntervalButTheUsers() throws Exception {
    String key = "debezium.poll.interval.ms";
    create(Map.of());
    assertThat(seenByStock.getFactoryConfiguration().toMap()).isEmpty();
    create(Map.of(key, "100"));
    assertThat(seenByStock.getFactoryConfiguration().toMap()).isEqualTo(Map.of(key, "100"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "schema-cache.enable | true | Unknown option 'schema-cache.enable'",
        "Schema_Cache.enabled | true | Unknown option 'Schema_Cache.enabled'",
        "schema-cache.enabled | maybe | schema-cache.enabled must be true or false, but was 'maybe'",
        "schema-cache.enabled | | schema-cache.enabled must be true or false, but was ''",
        "schema-cache.maximum-size | 0 | schema-cache.maximum-size must be at least 1, but was 0",
        "schema-cache.maximum-size | 10,000 | schema-cache.maximum-size must be a whole number, but was '10,000'",
        "schema-cache.verify-every | -1 | schema-cache.verify-every must be at least 0, but was -1"
      })
  void aBadOptionIsRefusedByName(String key, String value, String message) {
    assertThatThrownBy(() -> create(Collections.singletonMap(key, value)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith(message);
  }

  private DataSource create(Map<String, String> options) throws IOException {
    URL services =
        Files.writeString(folder.resolve("services"), RecordingFactory.class.getName())
            .toUri()
            .toURL();
    ClassLoader loader =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          public java.util.Enumeration<URL> getResources(String name) {
            return Collections.enumeration(List.of(services));
          }
        };
    return new CachedMySqlSourceFactory()
        .createDataSource(
            recording(
                Factory.Context.class,
                Map.of(
                    "getClassLoader",
                    loader,
                    "getPipelineConfiguration",
                    new Configuration(),
                    "getFactoryConfiguration",
                    Configuration.fromMap(options))));
  }

  private static <T> T recording(Class<T> type, Map<String, Object> results) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) -> {
              calls.add(method.getName());
              return results.get(method.getName());
            }));
  }
}
