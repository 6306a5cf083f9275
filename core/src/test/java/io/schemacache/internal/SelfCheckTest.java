package io.schemacache.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SelfCheckTest {
  @Test
  void everyKindPassesOnASupportedRelease() {
    assertThat(SelfCheck.run().differingKinds()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(ColumnKind.class)
  void aKindsSamplesAreWrittenAsThatKindAndBlockedWithoutIt(ColumnKind kind) {
    StockRows stock = new StockRows();
    Struct row = SelfCheckSamples.of(kind);
    ColumnConverters converters = stock.converters(kind == ColumnKind.CONVERTED);
    assertThat(new RowPlanner(converters, Set.of()).plan(row.schema(), stock.infer(row)).columns)
        .isNotEmpty()
        .allMatch(column -> column.kind == kind);
    assertThat(
            new RowPlanner(converters, Set.of(kind))
                .plan(row.schema(), stock.infer(row))
                .obstacle())
        .isEqualTo(RowPlan.Obstacle.FAILED_SELF_CHECK);
  }
}
