package io.schemacache.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.HandOverReason;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RecentHandOversTest {
  private static final HandOver ODD = new HandOver(HandOverReason.UNUSUAL_VALUE, "column c");

  private long minutes;
  private final RecentHandOvers recent =
      new RecentHandOvers(() -> TimeUnit.MINUTES.toNanos(minutes));

  @Test
  void aTableLeavesTheListFiveMinutesAfterItsLastHandOver() {
    recent.add("mended", ODD);
    recent.add("still", ODD);
    minutes = 4;
    recent.add("still", ODD);
    assertThat(recent.describe()).hasSize(2);
    minutes = 6;
    assertThat(recent.describe())
        .containsExactly(
            "still: UNUSUAL_VALUE (column c). " + HandOverReason.UNUSUAL_VALUE.remedy());
  }

  @Test
  void aHundredTablesAreKeptAndABusyOneIsAmongThem() {
    for (int i = 0; i < 300; i++) {
      recent.add("busy", ODD);
      recent.add("t" + i, ODD);
    }
    assertThat(recent.describe())
        .hasSize(100)
        .anyMatch(line -> line.startsWith("busy:"))
        .anyMatch(line -> line.startsWith("t299:"));
  }
}
