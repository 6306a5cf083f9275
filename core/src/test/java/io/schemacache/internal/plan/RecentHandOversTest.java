package io.schemacache.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.HandOverReason;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RecentHandOversTest {
  private final HandOver odd = new HandOver(HandOverReason.UNUSUAL_VALUE, "column c");

  private long minutes;
  private final RecentHandOvers recent =
      new RecentHandOvers(() -> TimeUnit.MINUTES.toNanos(minutes));

  @Test
  void aTableLeavesTheListFiveMinutesAfterItsLastHandOver() {
    recent.add("mended", odd);
    recent.add("still", odd);
    minutes = 4;
    recent.add("still", odd);
    assertThat(recent.describe()).hasSize(2);
    minutes = 6;
    assertThat(recent.describe())
        .containsExactly(
            "still: UNUSUAL_VALUE (column c). " + HandOverReason.UNUSUAL_VALUE.remedy());
  }

  @Test
  void aHundredTablesAreKeptAndABusyOneIsAmongThem() {
    for (int i = 0; i < 300; i++) {
      recent.add("busy", odd);
      recent.add("t" + i, odd);
    }
    assertThat(recent.describe())
        .hasSize(100)
        .anyMatch(line -> line.startsWith("busy:"))
        .anyMatch(line -> line.startsWith("t299:"));
  }
}
