package io.schemacache.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.SchemaInferenceCache;
import io.schemacache.internal.Fields;
import io.schemacache.internal.event.FastPath;
import io.schemacache.internal.event.Options;
import io.schemacache.mysql.CachedMySqlSourceFactory;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.CachingSource;
import io.schemacache.mysql.CachingTypeInference;
import io.schemacache.postgres.CachedPostgresSourceFactory;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.RecordedMetrics;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.util.InstantiationUtil;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds this build to what each release offered, as recorded under {@code released/}. */
class ReleasedApiTest {
  private static final Path RELEASED = Path.of("src/test/resources/released");

  /** The first release with a serializable cache, and with Postgres. */
  private static final Path SECOND = RELEASED.resolve("0.2.0");

  static List<Path> releases() throws IOException {
    try (Stream<Path> folders = Files.list(RELEASED)) {
      return folders.filter(Files::isDirectory).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void noPublicClassOrMemberIsLost(Path release) throws Exception {
    for (String line : Files.readAllLines(release.resolve("api.txt"))) {
      assertThat(Signatures.of(Class.forName(line.substring(0, line.indexOf(' '))))).contains(line);
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void noOptionOrMetricIsLost(Path release) throws IOException {
    RecordedMetrics metrics = new RecordedMetrics();
    CachingDeserializer.wrap(new StandInDeserializer()).registerMetrics(metrics);
    assertThat(metrics.names())
        .containsAll(
            Files.readAllLines(release.resolve("metrics.txt")).stream()
                .map("schemaCache."::concat)
                .toList());
    CachedMySqlSourceFactory factory = new CachedMySqlSourceFactory();
    assertThat(factory.identifier()).isEqualTo("mysql-cached");
    assertThat(factory.optionalOptions().stream().map(ConfigOption::key))
        .containsAll(Files.readAllLines(release.resolve("options.txt")));
  }

  @ParameterizedTest
  @MethodSource("releases")
  void aStoredDeserializerKeepsEverySetting(Path release) throws Exception {
    CachingDeserializer stored = open(release, CachingDeserializer.class);
    SourceRecord record = TestTable.of("t", Schema.INT32_SCHEMA).insert(1);
    assertThat(
            Logs.of(
                () ->
                    assertThat(stored.deserialize(record))
                        .isEqualTo(new StandInDeserializer().deserialize(record))))
        .singleElement()
        .asString()
        .contains(
            "is on",
            "maximumSize=1, caseInsensitiveTableIds=true, inferenceIgnoresValues=true, verifyEvery=2");
    assertThat(FastPath.of(stored).options().isOn("binlog")).isEqualTo(release.endsWith("0.1.0"));
  }

  @ParameterizedTest
  @MethodSource("releases")
  void aStoredInferenceKeepsEverySetting(Path release) throws Exception {
    CachingTypeInference stored = open(release, CachingTypeInference.class);
    TestTable a = TestTable.of("a", Schema.INT32_SCHEMA);
    TestTable b = TestTable.of("b", Schema.INT32_SCHEMA);
    Stream.of(a, a, b).forEach(table -> stored.infer(table.row(1), table.schema()));
    assertThat(stored.stats())
        .hasToString("hits=1, misses=2, evictions=1, invalidations=0, size=1");
  }

  @ParameterizedTest
  @MethodSource("releases")
  void aStoredSourceKeepsItsDelegateAndSettings(Path release) throws Exception {
    CachingSource<?, ?> stored = open(release, CachingSource.class);
    assertThat(stored.getBoundedness()).isEqualTo(Boundedness.BOUNDED);
    assertThat(Fields.read(stored, "enabled", Boolean.class)).isTrue();
    assertThat(
            Fields.read(Fields.read(stored, "settings", Object.class), "maximumSize", Long.class))
        .isEqualTo(10_000);
  }

  @Test
  void noPostgresOptionIsLost() throws IOException {
    CachedPostgresSourceFactory factory = new CachedPostgresSourceFactory();
    assertThat(factory.identifier()).isEqualTo("postgres-cached");
    assertThat(factory.optionalOptions().stream().map(ConfigOption::key))
        .containsAll(Files.readAllLines(SECOND.resolve("postgres-options.txt")));
  }

  @Test
  void aStoredCacheKeepsItsBoundAndItsLetterCase() throws Exception {
    SchemaInferenceCache<String> stored = open(SECOND.resolve("SchemaInferenceCache.ser"));
    Stream.of("a", "A", "b")
        .forEach(table -> stored.get(TableId.tableId(table), Schema.INT8_SCHEMA, schema -> table));
    assertThat(stored.stats())
        .hasToString("hits=1, misses=2, evictions=1, invalidations=0, size=1");
  }

  @Test
  void aStoredCacheKeepsItsWeigher() throws Exception {
    SchemaInferenceCache<String> stored = open(SECOND.resolve("SchemaInferenceCache-weighted.ser"));
    Stream.of("aaaa", "bbbb", "cccc")
        .forEach(table -> stored.get(TableId.tableId(table), Schema.INT8_SCHEMA, schema -> table));
    assertThat(stored.stats())
        .hasToString("hits=0, misses=3, evictions=1, invalidations=0, size=2");
  }

  @Test
  void storedOptionsKeepEverySetting() throws Exception {
    assertEverySetting(open(SECOND.resolve("Options.ser")));
  }

  @Test
  void aStoredPipelineSourceKeepsItsDelegateAndSettings() throws Exception {
    Source<?, ?, ?> stored = open(SECOND.resolve("PipelineSource.ser"));
    assertThat(stored.getBoundedness()).isEqualTo(Boundedness.BOUNDED);
    assertThat(Fields.read(stored, "identifier", String.class)).isEqualTo("postgres");
    assertEverySetting(Fields.read(stored, "options", Options.class));
  }

  private static void assertEverySetting(Options stored) {
    assertThat(stored)
        .hasToString(
            "maximumSize=1, caseInsensitiveTableIds=true, inferenceIgnoresValues=true, verifyEvery=2");
    assertThat(stored.enabled()).isFalse();
    assertThat(stored.isOn("binlog")).isFalse();
    assertThat(stored.pollIntervalMillis()).isEqualTo(25);
  }

  private static <T> T open(Path release, Class<T> type) throws Exception {
    return type.cast(open(release.resolve(type.getSimpleName() + ".ser")));
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  private static <T> T open(Path file) throws Exception {
    return InstantiationUtil.deserializeObject(
        Files.readAllBytes(file), ReleasedApiTest.class.getClassLoader());
  }
}
