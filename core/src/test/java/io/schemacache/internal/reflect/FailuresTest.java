package io.schemacache.internal.reflect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FailuresTest {
  @Test
  void aCycleOfCausesIsCutAndLosesItsMessages() {
    Exception first = new IllegalStateException("secret");
    first.initCause(new IllegalStateException("secret", first));

    assertThat(
            Stream.iterate(Failures.withoutMessages(first), Objects::nonNull, Throwable::getCause)
                .map(Throwable::getMessage))
        .hasSize(9)
        .containsOnly("java.lang.IllegalStateException");
  }
}
