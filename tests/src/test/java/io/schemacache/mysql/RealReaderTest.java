package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.source.ParsedOptions;
import io.schemacache.internal.source.ReaderDecoration;
import io.schemacache.testkit.Await;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Readers;
import io.schemacache.testkit.RecordedMetrics;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.reader.MySqlRecordEmitter;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSnapshotSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSnapshotSplitState;
import org.apache.flink.cdc.connectors.mysql.source.split.SourceRecords;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.InstantiationUtil;
import org.apache.kafka.connect.data.Schema;
import org.junit.jupiter.api.Test;

/**
 * The wrapper in the connector's own reader and record emitter, which need no server to be made.
 */
class RealReaderTest {
  private final RecordedMetrics metrics = new RecordedMetrics();
  private final TestTable table = TestTable.of("t", Schema.INT32_SCHEMA, Schema.STRING_SCHEMA);

  @Test
  void theEmitterGivesStocksEventsByTheFastPath() throws Exception {
    MySqlSource<Event> source = source(new StandInDeserializer());
    List<Event> stock = emit(source);
    List<Event> cached = new ArrayList<>();

    List<String> log = Logs.of(() -> cached.addAll(emit(CachingSource.wrap(source))));

    assertThat(cached).hasSize(3).isEqualTo(stock);
    assertThat(
            Stream.of("fastPathEnabled", "fastPathCount", "hitCount", "missCount", "binlog.enabled")
                .map(metrics::value))
        .containsExactly(1L, 3L, 2L, 1L, 0L);
    assertThat(log)
        .singleElement()
        .asString()
        .contains("fast path is on")
        .endsWith(
            " Binlog plans are on. Snapshot chunks are polled every 25 ms. Fixes on: values, snapshot-values, restore-inside-event, chunk-key-order, second-chunk, backfill-without-gtids, changed-key, dead-reader, heartbeat-position, nullable-key, compressed-transaction, partial-json, xa-rollback, partial-image, repeated-create, rows-not-logged, negative-time, altered-columns. Version "
                + Project.version()
                + ".");
  }

  @Test
  void everyMetricOfTheManualIsThere() throws Exception {
    emit(CachingSource.wrap(source(new StandInDeserializer())));

    List<String> documented =
        Project.read("docs/yaml.md")
            .lines()
            .filter(line -> line.matches("\\| `.* \\| (gauge|counter) \\|.*"))
            .flatMap(line -> Stream.of(line.split(" \\| ", -1)[0].split(",", -1)))
            .map(name -> name.replaceAll("[|` ]", "").replace("<reason>", "failure"))
            // These need Postgres, or a YAML source.
            .filter(name -> !name.matches("catalog\\..*|.*[sS]taleTables"))
            .map("schemaCache."::concat)
            .toList();
    assertThat(documented).hasSizeGreaterThan(20);
    assertThat(metrics.names()).containsAll(documented);
  }

  @Test
  void aDecoratorThatIsThereKeepsItsSettings() throws Exception {
    MySqlSource<Event> source =
        source(
            CachingDeserializer.builder(new StandInDeserializer())
                .verifyEvery(1)
                .binlogEnabled(false)
                .build());

    List<String> log = Logs.of(() -> emit(InstantiationUtil.clone(CachingSource.wrap(source))));

    assertThat(metrics.value("verifiedCount")).isEqualTo(3);
    assertThat(log).singleElement().asString().contains(" Binlog plans are off.");
  }

  @Test
  void switchedOffItLeavesTheReaderAsStockMadeIt() throws Exception {
    MySqlSource<Event> stock = source(new StandInDeserializer());
    ParsedOptions off =
        new ParsedOptions(
            Configuration.fromMap(Map.of("schema-cache.enabled", "false")),
            new Configuration(),
            Connector.named("mysql"));

    SourceReader<Event, ?> reader = Readers.of(CachingSource.of(stock, off), metrics);

    Object splitReaders =
        Fields.read(
            Fields.read(reader, "splitFetcherManager", Object.class),
            "splitReaderFactory",
            Object.class);
    assertThat(splitReaders.getClass().getName()).startsWith("org.apache.flink.cdc.");
    assertThat(ReaderDecoration.fastPathIn(reader)).isEmpty();
    assertThat(metrics.value("fastPathEnabled")).isZero();
    reader.close();
  }

  @Test
  void theReaderGaugeFollowsThisJobsBinlogThreadAlone() throws Exception {
    emit(CachingSource.wrap(source(new StandInDeserializer())));
    Thread others = spinning("blc-other:3306", ClassLoader.getPlatformClassLoader());
    Thread unrelated =
        spinning("blc-keepalive-host:3306", Thread.currentThread().getContextClassLoader());
    try {
      Thread.sleep(1_100);
      assertThat(metrics.value("readerBusyTimeMsPerSecond")).isZero();
      unrelated.setName("blc-host:3306");
      Await.until("the gauge to rise", () -> metrics.value("readerBusyTimeMsPerSecond") > 0);
    } finally {
      others.interrupt();
      unrelated.interrupt();
    }
  }

  private static Thread spinning(String name, ClassLoader job) {
    Thread thread =
        new Thread(
            () -> {
              while (!Thread.interrupted()) {
                Thread.onSpinWait();
              }
            },
            name);
    thread.setContextClassLoader(job);
    thread.start();
    return thread;
  }

  private static MySqlSource<Event> source(DebeziumEventDeserializationSchema deserializer) {
    return MySqlSource.<Event>builder()
        .hostname("127.0.0.1")
        .username("unused")
        .password("")
        .databaseList("db")
        .tableList("db.t")
        .deserializer(deserializer)
        .build();
  }

  @SuppressWarnings("unchecked")
  private List<Event> emit(Source<Event, ?, ?> source) throws Exception {
    SourceReader<Event, ?> reader = Readers.of(source, metrics);

    List<Event> events = new ArrayList<>();
    MySqlSnapshotSplit split =
        new MySqlSnapshotSplit(
            new io.debezium.relational.TableId("db", null, "t"),
            0,
            RowType.of(),
            null,
            null,
            null,
            Map.of());
    Fields.read(Forwarding.targetOf(reader), "recordEmitter", MySqlRecordEmitter.class)
        .emitRecord(
            new SourceRecords(
                List.of(table.insert(1, "a"), table.insert(2, "b"), table.insert(3, "c"))),
            Readers.proxy(SourceOutput.class, (self, method, args) -> events.add((Event) args[0])),
            new MySqlSnapshotSplitState(split));
    reader.close();
    return events;
  }
}
