package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReleaseTest {
  @ParameterizedTest
  @CsvSource({
    "3.10.0, 3.5, 1",
    "3.5.0, 3.5, 0",
    "3.6.0-2.2, 3.6.0, 0",
    "3.6.0, 3.7-SNAPSHOT, -1",
    "3.2.1, 3.2.0, 1"
  })
  void releasesSortByNumber(String one, String other, int order) {
    assertThat(Integer.signum(Release.compare(one, other))).isEqualTo(order);
  }
}
