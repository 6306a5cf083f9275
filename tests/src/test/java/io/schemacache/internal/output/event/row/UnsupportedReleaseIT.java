package io.schemacache.internal.output.event.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.time.MicroTimestamp;
import io.debezium.time.ZonedTimestamp;
import io.schemacache.HandOverReason;
import io.schemacache.internal.output.event.delegate.SubclassContractTest;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.DeserializerStats;
import io.schemacache.testkit.Capture;
import io.schemacache.testkit.Differential;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Stock;
import io.schemacache.testkit.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.flink.cdc.runtime.serializer.data.writer.BinaryWriter;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/**
 * Flink CDC 3.1.1 keeps a timestamp of up to three digits in its slot, which the encoder never
 * does.
 */
class UnsupportedReleaseIT {
  @Test
  void tablesWithADifferingKindAreHandedOverAndOthersAreNot() throws Exception {
    assertThat(Release.locationOf(BinaryWriter.class).getPath()).endsWith("-3.1.1.jar");
    List<SourceRecord> records = new ArrayList<>(Capture.records());
    records.add(
        TestTable.of("untimed", Schema.INT32_SCHEMA, Schema.STRING_SCHEMA, MicroTimestamp.schema())
            .insert(1, "a", 1L));
    DeserializerStats stats = Differential.ofStock().check(records);
    assertThat(stats.handOverCounts())
        .isEqualTo(Map.of(HandOverReason.SELF_CHECK_FAILED, (long) Capture.DATA_CHANGES));
    assertThat(stats.fastPathCount()).isOne();
  }

  @Test
  void anOverriddenConverterDoesNotGetPastTheGuard() throws Exception {
    TestTable table = TestTable.of("t", ZonedTimestamp.schema());
    DeserializerStats stats =
        Differential.of(SubclassContractTest.Everything::new)
            .declaringThatInferenceIgnoresValues()
            .check(
                table.insert("2024-01-01T00:00:00Z"), table.insert("2024-01-01T00:00:00.123456Z"));
    assertThat(stats.handOverCount(HandOverReason.SELF_CHECK_FAILED)).isEqualTo(2);
  }

  @Test
  void oneWarningNamesTheKinds() throws Exception {
    List<String> log =
        Logs.of(
            () -> {
              CachingDeserializer cached =
                  Stock.decorate(Stock.create(DebeziumChangelogMode.ALL)).build();
              for (SourceRecord record : Capture.records()) {
                cached.deserialize(record);
              }
            });
    assertThat(log)
        .filteredOn(line -> line.contains("WARN"))
        .singleElement()
        .asString()
        .contains("self-check", "[TIMESTAMP_MILLIS, ZONED_TIMESTAMP]");
  }
}
