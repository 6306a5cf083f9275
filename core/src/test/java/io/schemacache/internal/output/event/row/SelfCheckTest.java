package io.schemacache.internal.output.event.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.HandOverReason;
import io.schemacache.internal.reflect.StructValues;
import java.util.HashSet;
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
  @EnumSource(RowKind.class)
  void aKindsSamplesAreWrittenAsThatKindAndBlockedWithoutIt(RowKind kind) {
    StockRows stock = new StockRows();
    Struct row = SelfCheckSamples.of(kind);
    ColumnConverters converters = stock.converters(kind == RowKind.CONVERTED);
    Set<Capability> capabilities = new HashSet<>(Set.of(RowKind.values()));
    assertThat(
            new RowPlanner(converters, capabilities).plan(row.schema(), stock.infer(row)).columns)
        .isNotEmpty()
        .allMatch(column -> column.kind == kind);
    capabilities.remove(kind);
    assertThat(
            new RowPlanner(converters, capabilities)
                .plan(row.schema(), stock.infer(row))
                .obstacle()
                .reason)
        .isEqualTo(HandOverReason.SELF_CHECK_FAILED);
  }

  @ParameterizedTest
  @EnumSource(RowKind.class)
  void aKindsSamplesAreOneNullAndThenValues(RowKind kind) {
    assertThat(StructValues.of(SelfCheckSamples.of(kind)))
        .hasSizeGreaterThan(1)
        .containsOnlyOnce(new Object[] {null});
  }

  @Test
  void samplesThatAreHandedOverDoNotPass() throws Exception {
    assertThat(SelfCheck.matches(SelfCheckSamples.of(RowKind.INT), false, Set.of())).isFalse();
  }
}
