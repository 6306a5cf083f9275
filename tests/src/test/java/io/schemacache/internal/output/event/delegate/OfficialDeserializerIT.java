package io.schemacache.internal.output.event.delegate;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.data.geometry.Geometry;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.testkit.Capture;
import io.schemacache.testkit.Differential;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Stock;
import java.util.List;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged shaded jar with the official connector's deserializer, over real DDL records. */
class OfficialDeserializerIT {
  private static final int FIRST_DDL = 20;

  private final DebeziumEventDeserializationSchema official =
      Stock.create(DebeziumChangelogMode.ALL);
  private final List<SourceRecord> capture = Capture.records();

  @Test
  void theRealPartsAreOnTheClassPath() {
    assertThat(official.getClass().getSimpleName()).isEqualTo("MySqlEventDeserializer");
    assertThat(Release.locationOf(official.getClass()).getPath())
        .endsWith("flink-cdc-pipeline-connector-mysql-3.2.0.jar");
    assertThat(Release.locationOf(CachingDeserializer.class).getPath()).endsWith("-shaded.jar");
  }

  @Test
  void itKeepsItsRecordsToItself() {
    assertThat(Connector.named("mysql").isDeserializerOrSubclass(official.getClass())).isTrue();
  }

  @Test
  void onlyGeometryGoesThroughTheOfficialConverter() {
    DelegateOverrides overrides = new DelegateOverrides(official);
    assertThat(overrides.isCustom(Schema.STRING_SCHEMA, DataTypes.STRING())).isFalse();
    assertThat(overrides.isCustom(Geometry.schema(), DataTypes.STRING())).isTrue();
  }

  @Test
  void aPlanIsReusedUntilItsOwnTablesDdl() throws Exception {
    CachingDeserializer cached = CachingDeserializer.wrap(official);
    List<SourceRecord> other =
        Capture.records(line -> line.replace("all_types", "other")).subList(0, FIRST_DDL);
    assertThat(feed(cached, capture.subList(0, FIRST_DDL)))
        .isEqualTo("hits=19, misses=1, evictions=0, invalidations=0, size=1");
    assertThat(feed(cached, other))
        .isEqualTo("hits=38, misses=2, evictions=0, invalidations=0, size=2");
    assertThat(feed(cached, capture.subList(FIRST_DDL, FIRST_DDL + 1)))
        .isEqualTo("hits=38, misses=2, evictions=0, invalidations=1, size=1");
    assertThat(feed(cached, other))
        .isEqualTo("hits=58, misses=2, evictions=0, invalidations=1, size=1");
    assertThat(feed(cached, capture.subList(FIRST_DDL + 1, 24)))
        .isEqualTo("hits=58, misses=4, evictions=0, invalidations=2, size=2");
  }

  @ParameterizedTest
  @CsvSource({"true, 2", "false, 0"})
  void ddlInAnotherLetterCaseEvictsInCaseInsensitiveMode(boolean ignoreCase, long invalidations)
      throws Exception {
    CachingDeserializer cached =
        CachingDeserializer.builder(official).caseInsensitiveTableIds(ignoreCase).build();
    List<SourceRecord> records =
        Capture.records(line -> line.replace("ALTER TABLE all_types", "ALTER TABLE ALL_Types"));
    Differential.ofStock().check(records);
    feed(cached, records);
    assertThat(cached.stats().invalidationCount()).isEqualTo(invalidations);
    assertThat(cached.stats().fastPathCount()).isEqualTo(Capture.DATA_CHANGES);
  }

  private static String feed(CachingDeserializer cached, List<SourceRecord> records)
      throws Exception {
    for (SourceRecord record : records) {
      assertThat(cached.deserialize(record)).isNotEmpty();
    }
    String stats = cached.stats().toString();
    return stats.substring(0, stats.indexOf(", fastPath"));
  }
}
