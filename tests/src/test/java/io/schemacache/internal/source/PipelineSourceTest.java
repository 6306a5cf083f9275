package io.schemacache.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.internal.event.Options;
import io.schemacache.testkit.Stock;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

class PipelineSourceTest {
  @Test
  void aShippedCopyKeepsItsSettingsAndStocksSavepointFormat() throws Exception {
    MySqlSource<Event> stock =
        MySqlSource.<Event>builder()
            .hostname("127.0.0.1")
            .deserializer(Stock.create(DebeziumChangelogMode.ALL))
            .build();

    PipelineSource<?, ?> copy =
        InstantiationUtil.clone(
            new PipelineSource<>(stock, Options.DEFAULTS.withVerifyEvery(7), "postgres"));

    assertThat(copy.connector().identifier()).isEqualTo("postgres");
    assertThat(copy.options().verifyEvery()).isEqualTo(7);
    assertThat(copy.getSplitSerializer()).hasSameClassAs(stock.getSplitSerializer());
    assertThat(copy.getEnumeratorCheckpointSerializer())
        .hasSameClassAs(stock.getEnumeratorCheckpointSerializer());
    assertThat(copy.getProducedType()).isEqualTo(stock.getProducedType());
  }
}
