package io.schemacache.internal.output.event;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.CachingSource;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Readers;
import io.schemacache.testkit.RecordedMetrics;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.TestTable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/**
 * The decorator as a connector embeds it: shared state, metrics, and readers that have no place for
 * it.
 */
class EmbeddingTest {
  @Test
  void theCreateTableCacheIsTheDelegates() {
    StandInDeserializer delegate = new StandInDeserializer();
    CachingDeserializer cached = CachingDeserializer.wrap(delegate);
    CreateTableEvent event =
        new CreateTableEvent(
            TableId.tableId("db", "t"),
            org.apache.flink.cdc.common.schema.Schema.newBuilder()
                .physicalColumn("id", DataTypes.INT())
                .build());
    cached.applyChangeEvent(event);
    assertThat(cached.getCreateTableEventCache())
        .isSameAs(delegate.getCreateTableEventCache())
        .containsValue(event);
  }

  @Test
  void metricsFollowTheStatistics() throws Exception {
    CachingDeserializer cached =
        CachingDeserializer.builder(new StandInDeserializer())
            .maximumSize(1)
            .verifyEvery(3)
            .build();
    RecordedMetrics metrics = new RecordedMetrics();
    cached.registerMetrics(metrics);
    TestTable a = TestTable.of("a", Schema.INT32_SCHEMA);
    TestTable b = TestTable.of("b", Schema.INT32_SCHEMA);
    for (SourceRecord record :
        List.of(
            a.insert(1),
            a.insert(2),
            a.insert(3),
            a.insert(4),
            a.insert(5),
            a.alter(),
            a.insert(6),
            b.insert(1),
            b.change("t", null, null))) {
      cached.deserialize(record);
    }
    assertThat(
            Stream.of(
                    "hitCount",
                    "missCount",
                    "evictionCount",
                    "invalidationCount",
                    "numCachedTables",
                    "fastPathCount",
                    "handOverCount",
                    "reason.unusual_record.handOverCount",
                    "reason.failure.handOverCount",
                    "verifiedCount")
                .map(metrics::value))
        .containsExactly(4L, 3L, 1L, 1L, 1L, 7L, 1L, 1L, 0L, 2L);
  }

  @Test
  void aReaderWithNoPlaceForTheDecoratorIsLeftAsItIs() throws Exception {
    RecordedMetrics metrics = new RecordedMetrics();

    List<String> log =
        Logs.of(
            () -> Readers.of(CachingSource.wrap(new NumberSequenceSource(1, 2)), metrics).close());
    assertThat(log)
        .singleElement()
        .asString()
        .contains("WARN", "converts rows as stock does", "IteratorSourceReader");
    assertThat(metrics.value("fastPathEnabled")).isZero();
  }

  @Test
  void anInterfaceThatTheWrapperLacksIsNamed() throws Exception {
    class WithLineage extends NumberSequenceSource implements LineageVertexProvider {
      WithLineage() {
        super(1, 2);
      }

      @Override
      public LineageVertex getLineageVertex() {
        return List::of;
      }
    }
    Source<?, ?, ?> plain = new NumberSequenceSource(1, 2);
    Source<?, ?, ?> richer = new WithLineage();

    assertThat(Logs.of(() -> CachingSource.wrap(plain))).isEmpty();
    assertThat(Logs.of(() -> CachingSource.wrap(richer)))
        .singleElement()
        .asString()
        .contains("WARN", "[" + LineageVertexProvider.class.getName() + "]");
  }
}
