package io.schemacache.internal.output.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.debezium.time.ZonedTimestamp;
import io.schemacache.internal.output.event.delegate.DelegateAccess;
import io.schemacache.internal.output.event.inference.TypeInferenceContractTest;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.DeserializerStats;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.Stock;
import io.schemacache.testkit.TestTable;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.flink.cdc.runtime.typeutils.EventTypeInfo;
import org.apache.flink.util.InstantiationUtil;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is cached when, as the statistics and the log show it. */
class LifeCycleContractTest {
  private final DebeziumEventDeserializationSchema delegate =
      Stock.create(DebeziumChangelogMode.ALL);
  private final TestTable orders = table("orders");
  private final TestTable users = table("users");

  @Test
  void aRowTypeIsInferredOnlyOnAMiss() throws Exception {
    TypeInferenceContractTest.Counting inference = new TypeInferenceContractTest.Counting();
    CachingDeserializer cached =
        CachingDeserializer.builder(new StandInDeserializer(inference, DebeziumChangelogMode.ALL))
            .inferenceIgnoresValues(true)
            .build();
    DeserializerStats stats =
        feed(
            cached,
            orders.insert(1),
            orders.change("u", orders.row(1), orders.row(2)),
            table("orders").insert(3));
    assertThat(inference.rows).isOne();
    assertThat(List.of(stats.missCount(), stats.hitCount(), stats.size()))
        .containsExactly(1L, 2L, 1L);
  }

  @Test
  void aSchemaChangeEvictsItsTableAndNoOther() throws Exception {
    CachingDeserializer cached = Stock.decorate(delegate).build();
    assertThat(feed(cached, orders.insert(1), users.insert(1), orders.alter()).size()).isOne();
    assertThat(feed(cached, users.insert(2)).missCount()).isEqualTo(2);
    assertThat(feed(cached, orders.insert(2)).missCount()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({"true, 1", "false, 0"})
  void letterCaseIsIgnoredOnlyOnRequest(boolean ignoreCase, long invalidations) throws Exception {
    CachingDeserializer cached =
        InstantiationUtil.clone(
            Stock.decorate(delegate).caseInsensitiveTableIds(ignoreCase).build());
    assertThat(feed(cached, orders.insert(1), table("ORDERS").alter()).invalidationCount())
        .isEqualTo(invalidations);
    assertThat(
            ((DataChangeEvent) cached.deserialize(table("Orders").insert(1)).get(0))
                .tableId()
                .getTableName())
        .isEqualTo("Orders");
  }

  @Test
  void theSnapshotOfOneTableEvictsNoOther() throws Exception {
    CachingDeserializer cached = Stock.decorate(delegate).maximumSize(2).build();
    feed(cached, users.insert(1));
    for (int chunk = 0; chunk < 500; chunk++) {
      feed(cached, table("orders").insert(chunk));
    }
    DeserializerStats stats = feed(cached, users.insert(2));
    assertThat(List.of(stats.missCount(), stats.evictionCount())).containsExactly(2L, 0L);
    assertThat(feed(cached, table("third").insert(1)).evictionCount()).isOne();
  }

  @Test
  void aSerializedCopyStartsEmpty() throws Exception {
    CachingDeserializer used = Stock.decorate(delegate).build();
    feed(used, orders.insert(1));
    CachingDeserializer copy = InstantiationUtil.clone(used);
    assertThat(copy.stats().size() + copy.stats().fastPathCount()).isZero();
    assertThat(feed(copy, orders.insert(1)).fastPathCount()).isOne();
    assertThat(copy.getProducedType()).isInstanceOf(EventTypeInfo.class);
  }

  @Test
  void wrappingTwiceIsHarmless() throws Exception {
    CachingDeserializer once = Stock.decorate(delegate).build();
    assertThat(CachingDeserializer.wrap(once)).isSameAs(once);
    assertThat(
            feed(CachingDeserializer.builder(once).maximumSize(5).build(), orders.insert(1))
                .fastPathCount())
        .isOne();
    assertThat(once.stats().fastPathCount()).isZero();
  }

  @Test
  void theTableIdAndTheMetadataAreTheDelegates() {
    CachingDeserializer cached =
        CachingDeserializer.wrap(
            new StandInDeserializer() {
              @Override
              protected Map<String, String> getMetadata(SourceRecord record) {
                return Map.of("topic", record.topic());
              }
            });
    SourceRecord record = orders.insert(1);

    assertThat(DelegateAccess.tableId(cached, record)).hasToString("db.orders");
    assertThat(DelegateAccess.metadata(cached, record))
        .isEqualTo(Map.of("topic", "server.db.orders"));
  }

  @Test
  void aBadSettingIsRefusedByNameAndValue() {
    assertThatThrownBy(() -> CachingDeserializer.builder(delegate).maximumSize(0))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("maximumSize must be at least 1, but was 0");
    assertThatThrownBy(() -> CachingDeserializer.builder(delegate).verifyEvery(-5))
        .hasMessage("verifyEvery must be at least 0, but was -5");
    assertThatThrownBy(() -> CachingDeserializer.wrap(null))
        .hasMessage("delegate must not be null");
  }

  @Test
  void theLogIsBoundedAndHoldsNoRowValues() throws Exception {
    TestTable timed = TestTable.of("timed", ZonedTimestamp.schema());
    CachingDeserializer cached = Stock.decorate(delegate).build();
    List<String> log =
        Logs.of(
            () -> {
              for (int i = 0; i < 20; i++) {
                assertThatThrownBy(() -> cached.deserialize(timed.insert("top secret")))
                    .hasMessageContaining("top secret");
              }
            });
    assertThat(log).hasSize(2).noneMatch(line -> line.contains("secret"));
    assertThat(log.get(0)).contains("fast path is on");
    assertThat(log.get(1)).contains("db.timed", "FAILURE");
  }

  private static TestTable table(String name) {
    return TestTable.of(name, Schema.INT32_SCHEMA);
  }

  private static DeserializerStats feed(CachingDeserializer cached, SourceRecord... records)
      throws Exception {
    for (SourceRecord record : records) {
      assertThat(cached.deserialize(record)).hasSize(1);
    }
    return cached.stats();
  }
}
