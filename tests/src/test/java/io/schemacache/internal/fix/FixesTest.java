package io.schemacache.internal.fix;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.internal.reflect.Slot;
import io.schemacache.testkit.Logs;
import java.util.List;
import org.junit.jupiter.api.Test;

class FixesTest {
  @Test
  void aFixWithNoPlaceSaysSoOnceAndIsNotListed() throws Exception {
    Fixes fixes = new Fixes();

    List<String> log =
        Logs.of(
            () -> {
              assertThat(
                      fixes.<Object>turnOn(CommonFix.VALUES, () -> new Slot<>(Fixes.class, "gone")))
                  .isNull();
              assertThat(
                      fixes.<Object>turnOn(
                          CommonFix.DEAD_READER, () -> new Slot<>(Fixes.class, "on")))
                  .isNotNull();
            });

    assertThat(log).singleElement().asString().contains("WARN", "'values' is off", "no field gone");
    assertThat(fixes.describe()).isEqualTo("Fixes on: dead-reader.");
  }
}
