package io.schemacache.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.CacheStats;
import io.schemacache.HandOverReason;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.Subtask;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanRunnerTest {
  private static final class OnePlan extends Plan {
    @Override
    public long bytes() {
      return 0;
    }
  }

  /** Its plan is wrong for negative numbers, leaves 0 to stock, and fails on 13. */
  private static final class Magnitudes extends PlanRunner<Integer, OnePlan, Integer> {
    private final boolean stores;
    private OnePlan stored;
    int stocksRuns;

    Magnitudes(long verifyEvery, boolean stores) {
      super(new Subtask(CacheOptions.DEFAULTS.withVerifyEvery(verifyEvery)), "test");
      this.stores = stores;
    }

    @Override
    protected Object tableOf(Integer number) {
      return "numbers";
    }

    @Override
    protected OnePlan find(Integer number) {
      return stores ? stored : null;
    }

    @Override
    protected OnePlan plan(Integer number) {
      stored = new OnePlan();
      return stored;
    }

    @Override
    protected Integer run(OnePlan plan, Integer number, boolean compared) throws HandOver {
      if (number == 0) {
        throw new HandOver(HandOverReason.UNUSUAL_VALUE, "column n");
      }
      if (number == 13) {
        throw new IllegalStateException();
      }
      return Math.abs(number);
    }

    @Override
    protected long sizeOf(Integer number) {
      return number;
    }

    @Override
    protected Integer byStock(Integer number, boolean sampled) {
      stocksRuns++;
      return number;
    }

    @Override
    protected Optional<String> difference(Integer number, Integer ours, Integer stocks) {
      return Optional.of("column n").filter(where -> !ours.equals(stocks));
    }

    @Override
    public void start(String remarks) {
      throw new UnsupportedOperationException();
    }

    @Override
    public CacheStats storedPlans() {
      throw new UnsupportedOperationException();
    }

    String convert(String numbers) throws Exception {
      List<Integer> results = new ArrayList<>();
      for (String number : numbers.split(" ", -1)) {
        results.add(tryPlan(Integer.valueOf(number)));
      }
      return results.toString();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0, -1 2, '[-1, null]'",
    "0, 0 -1 2, '[null, -1, null]'",
    "3, 1 2 -3 4, '[1, 2, -3, null]'"
  })
  void aDifferenceInTheFirstResultOrASampleGivesStocksAndEndsThePlans(
      long every, String numbers, String results) throws Exception {
    Magnitudes planned = new Magnitudes(every, true);

    assertThat(planned.convert(numbers)).isEqualTo(results);
    assertThat(planned.offReason()).isEqualTo(HandOverReason.VERIFICATION_FAILED);
    assertThat(planned.subtask().counters.get(Count.MISMATCHES)).isOne();
  }

  @ParameterizedTest
  @CsvSource({"0, UNUSUAL_VALUE (column n)", "13, FAILURE"})
  void anInputThatIsHandedOverIsNamedAndTheNextIsPlanned(int odd, String reason) throws Exception {
    Magnitudes planned = new Magnitudes(0, true);

    assertThat(planned.convert("1 " + odd + " 2")).isEqualTo("[1, null, 2]");
    assertThat(planned.handedOverTables())
        .singleElement()
        .asString()
        .startsWith("numbers: " + reason);
    assertThat(planned.stocksRuns).isOne();
  }

  @Test
  void aShapeThatChangesWithEveryInputIsNotComparedEveryTime() throws Exception {
    Magnitudes planned = new Magnitudes(0, false);

    planned.convert("1 ".repeat(100_000).strip());

    assertThat(planned.stocksRuns).isBetween(1_000, 2_000);
  }

  @ParameterizedTest
  @CsvSource({"0, '[2000000, -1]'", "1, '[-2000000, null]'"})
  void theFirstCheckWaitsForASmallResultAndASampleDoesNot(long every, String results)
      throws Exception {
    assertThat(new Magnitudes(every, true).convert("-2000000 -1")).isEqualTo(results);
  }
}
