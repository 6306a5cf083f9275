package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.HandOverReason;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.testkit.GeometryAsText;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Readers;
import io.schemacache.testkit.RecordedMetrics;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.StandInPostgresFactory;
import io.schemacache.testkit.TestTable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.apache.flink.util.InstantiationUtil;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** The Java API, in the connector's own reader, which needs no server to be made. */
class PostgresFrontsTest {
  private static final Map<String, String> OPTIONS =
      Map.of(
          "hostname",
          "127.0.0.1",
          "username",
          "unused",
          "password",
          "",
          "tables",
          "db.public.t",
          "slot.name",
          "unused");
  private final TestTable table = TestTable.of("t", Schema.INT32_SCHEMA);

  @Test
  void aShippedDecoratorHasItsSettingsAndCounts() throws Exception {
    CachingDeserializer cached =
        InstantiationUtil.clone(
            CachingDeserializer.builder(new StandInDeserializer())
                .maximumSize(5)
                .verifyEvery(2)
                .build());
    for (SourceRecord record : List.of(table.insert(1), table.insert(2))) {
      assertThat(cached.deserialize(record))
          .isEqualTo(new StandInDeserializer().deserialize(record));
    }
    cached.deserialize(table.change("t", null, null));
    assertThat(List.of(cached.stats().fastPathCount(), cached.stats().verifiedCount()))
        .containsExactly(2L, 1L);
    assertThat(cached.stats().handOverCounts())
        .isEqualTo(Map.of(HandOverReason.UNUSUAL_RECORD, 1L));
    assertThat(CachingDeserializer.wrap(cached)).isSameAs(cached);
  }

  @Test
  void anUnknownInferenceIsCachedOnlyIfDeclaredToIgnoreValues() throws Exception {
    List<CachingTypeInference> both =
        List.of(
            CachingTypeInference.wrap(new GeometryAsText()),
            InstantiationUtil.clone(CachingTypeInference.wrapIgnoringValues(new GeometryAsText())));
    both.forEach(
        inference -> Stream.of(1, 2).forEach(n -> inference.infer(table.row(n), table.schema())));
    assertThat(both.stream().map(inference -> inference.stats().hitCount()))
        .containsExactly(0L, 1L);
  }

  @Test
  void eitherWrapperGivesAPostgresSourceTheFastPath() throws Exception {
    Source<Event, ?, ?> source = StandInPostgresFactory.source(OPTIONS, new StandInDeserializer());
    RecordedMetrics own = new RecordedMetrics();
    RecordedMetrics other = new RecordedMetrics();
    Readers.of(InstantiationUtil.clone(CachingSource.wrap(source)), own).close();
    Readers.of(io.schemacache.mysql.CachingSource.wrap(source), other).close();
    assertThat(List.of(own.value("fastPathEnabled"), other.value("fastPathEnabled")))
        .containsOnly(1L);
    assertThat(own.names()).noneMatch(name -> name.contains("binlog"));
    assertThat(other.value("binlog.enabled")).isZero();
  }

  @Test
  void aSourceWithAnotherDialectRunsAsStockWithOneWarning() throws Exception {
    Source<Event, ?, ?> source = StandInPostgresFactory.source(OPTIONS, new StandInDeserializer());
    Fields.write(source, "dataSourceDialect", new PostgresDialect(null) {});
    RecordedMetrics metrics = new RecordedMetrics();
    List<String> log = Logs.of(() -> Readers.of(CachingSource.wrap(source), metrics).close());
    assertThat(log).filteredOn(line -> line.contains("fixes are off")).hasSize(1);
    assertThat(log).last().asString().contains("No fixes are on.");
    assertThat(log)
        .filteredOn(line -> line.contains("WARN") && line.contains("catalog"))
        .singleElement()
        .asString()
        .contains("no place");
    assertThat(metrics.value("catalog.enabled")).isZero();
  }

  @Test
  void aSourceThatHasMadeAReaderIsStillSerializedAsStocks() throws Exception {
    Source<Event, ?, ?> source = StandInPostgresFactory.source(OPTIONS, new StandInDeserializer());
    Readers.of(CachingSource.wrap(source), new RecordedMetrics()).close();
    assertThat(Fields.read(source, "dataSourceDialect", Object.class))
        .isInstanceOf(HookedDialect.class);
    assertThat(Fields.read(InstantiationUtil.clone(source), "dataSourceDialect", Object.class))
        .isExactlyInstanceOf(PostgresDialect.class);
  }

  @Test
  void anotherPluginIsNamedOnceAndLeftAlone() throws Exception {
    Source<Event, ?, ?> source = StandInPostgresFactory.source(OPTIONS, new StandInDeserializer());
    assertThat(Logs.of(() -> Readers.of(CachingSource.wrap(source), new RecordedMetrics()).close()))
        .singleElement()
        .asString()
        .contains(
            "fast path is on", "Pgoutput plans are off: the decoding plug-in is decoderbufs.");
  }
}
