package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.internal.delegate.Connector;
import io.schemacache.internal.event.FastPath;
import io.schemacache.testkit.Stock;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectorTest {
  @ParameterizedTest
  @CsvSource({
    "mysql, MySQL, .MySqlEventDeserializer, true",
    "postgres, Postgres, .PostgresEventDeserializer, false"
  })
  void eachAdapterDescribesItsConnector(
      String identifier, String title, String deserializer, boolean binlogPlans) {
    Connector connector = Connector.named(identifier);

    assertThat(connector.title()).isEqualTo(title);
    assertThat(connector.deserializer()).endsWith(deserializer);
    assertThat(connector.owns(this)).isFalse();
    assertThat(connector.hasBinlogPlans()).isEqualTo(binlogPlans);
  }

  @Test
  void aMissingDescriptionIsNamed() {
    assertThatThrownBy(() -> Connector.named("db2"))
        .hasMessageContaining("META-INF/schema-cache/db2.properties is missing");
  }

  @Test
  void onlyTheOfficialDeserializerKeepsItsRecordsToItself() {
    CachingDeserializer cached = CachingDeserializer.wrap(Stock.create(DebeziumChangelogMode.ALL));

    assertThat(FastPath.of(cached).servesOnly(Connector.named("mysql")))
        .isEqualTo(Stock.isOfficial());
  }
}
