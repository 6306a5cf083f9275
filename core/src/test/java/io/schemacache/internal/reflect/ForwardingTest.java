package io.schemacache.internal.reflect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class ForwardingTest {
  @Test
  void aMethodThatIsGoneFailsLoudly() {
    assertThatThrownBy(
            () -> Forwarding.to(List.class, List.of()).on("length", (arguments, call) -> 1))
        .isInstanceOf(NoSuchMethodError.class)
        .hasMessageContaining("java.util.List has no method length");
  }

  @Test
  void everyOtherMethodReachesTheTarget() {
    CharSequence text =
        Forwarding.to(CharSequence.class, "abc")
            .on("length", (arguments, call) -> 1 + (int) call.call())
            .build();

    assertThat(text.length()).isEqualTo(4);
    assertThat(text.charAt(1)).isEqualTo('b');
  }
}
