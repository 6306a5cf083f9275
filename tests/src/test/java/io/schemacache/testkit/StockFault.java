package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.flink.util.function.RunnableWithException;

/**
 * A case that one of the trial's warnings is about.
 *
 * @param setUp runs before the jobs start
 * @param changes runs once they read the log
 * @param stockGives a regular expression for the failure
 */
public record StockFault(String warning, String setUp, String changes, String stockGives) {
  /** Shows that both sources fail as the warning says, and that the trial gave the warning. */
  public void confirm(SideBySide both, RunnableWithException change, String trialSaid)
      throws Exception {
    both.sync();
    change.run();
    both.sync();
    assertThat(List.of(both.stock.job().awaitFailure(), both.cached.job().awaitFailure()))
        .allMatch(seen -> ("fails: " + seen).matches("(?s)" + stockGives));
    assertThat(trialSaid).contains("\"id\" : \"" + warning + "\"");
  }

  @Override
  public String toString() {
    return warning;
  }
}
