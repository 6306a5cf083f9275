package io.schemacache.internal.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.debezium.config.CommonConnectorConfig;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.testkit.Readers;
import io.schemacache.testkit.RecordedMetrics;
import io.schemacache.testkit.StandInDeserializer;
import java.util.List;
import java.util.Properties;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.PostgresSourceBuilder.PostgresIncrementalSource;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The interval that a Debezium reader would get, in each connector's own source reader. */
class SnapshotPollTest {
  /** Has the fields of both split readers. */
  private record Waiting(List<String> binlogSplits, List<String> streamSplits) {}

  @ParameterizedTest
  @CsvSource({
    "mysql,    ,    false, 25,  500",
    "postgres, ,    false, 25,  500",
    "mysql,    100, false, 100, 100",
    "postgres, 100, false, 100, 100",
    "mysql,    ,    true,  25,  500",
    "postgres, ,    true,  25,  500"
  })
  void onlyAChunkIsPolledMoreOften(
      String type, String setting, boolean skipBackfill, long snapshot, long log) throws Exception {
    SourceReader<Event, ?> reader =
        Readers.of(source(type, setting, skipBackfill), new RecordedMetrics());
    Connector connector = Connector.named(type);
    assertThat(connector.owns(reader)).isTrue();
    assertThat(SnapshotPoll.install(reader, connector).isPresent()).isEqualTo(snapshot != log);
    for (int turn = 0; turn < 2; turn++) {
      assertThat(intervalWith(reader, new Waiting(List.of(), List.of()))).isEqualTo(snapshot);
      assertThat(intervalWith(reader, new Waiting(List.of("log"), List.of("log")))).isEqualTo(log);
    }
    reader.close();
  }

  @Test
  void aSplitReaderWithoutTheFieldKeepsStocksInterval() throws Exception {
    SourceReader<Event, ?> reader = Readers.of(source("mysql", null, false), new RecordedMetrics());
    SnapshotPoll.install(reader, Connector.named("mysql"));
    intervalWith(reader, new Waiting(List.of(), List.of()));
    assertThatThrownBy(() -> intervalWith(reader, "another release's"))
        .isInstanceOf(NoSuchFieldException.class);
    assertThat(intervalOf(reader)).isEqualTo(500);
    reader.close();
  }

  private static long intervalWith(SourceReader<?, ?> reader, Object splitReader) throws Exception {
    Object factory =
        Fields.read(
            Fields.read(reader, "splitFetcherManager", Object.class),
            "splitReaderFactory",
            Object.class);
    if (factory.getClass().getEnclosingClass() == SplitReaderAccess.class) {
      for (Object hook : Fields.read(factory, "hooks", List.class)) {
        ((SplitReaderAccess.Hook) hook).beforeFetch(splitReader);
      }
    }
    return intervalOf(reader);
  }

  private static long intervalOf(SourceReader<?, ?> reader) throws Exception {
    Object config = Fields.read(reader, "sourceConfig", Object.class);
    CommonConnectorConfig debezium =
        config instanceof MySqlSourceConfig mysql
            ? mysql.getMySqlConnectorConfig()
            : ((PostgresSourceConfig) config).getDbzConnectorConfig();
    return debezium.getPollInterval().toMillis();
  }

  private static Source<Event, ?, ?> source(String type, String interval, boolean skipBackfill) {
    Properties debezium = new Properties();
    if (interval != null) {
      debezium.setProperty("poll.interval.ms", interval);
    }
    return type.equals("mysql")
        ? MySqlSource.<Event>builder()
            .hostname("127.0.0.1")
            .username("unused")
            .password("")
            .databaseList("db")
            .tableList("db.t")
            .debeziumProperties(debezium)
            .skipSnapshotBackfill(skipBackfill)
            .deserializer(new StandInDeserializer())
            .build()
        : PostgresIncrementalSource.<Event>builder()
            .hostname("127.0.0.1")
            .username("unused")
            .password("")
            .database("db")
            .slotName("unused")
            .debeziumProperties(debezium)
            .skipSnapshotBackfill(skipBackfill)
            .deserializer(new StandInDeserializer())
            .build();
  }
}
