package io.schemacache.internal.runtime;

import io.schemacache.internal.runtime.Counters.Count;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says which of a stage's results are compared with stock's, and ends the stage at the first
 * difference.
 */
public final class Verifier {
  private static final Logger LOG = LoggerFactory.getLogger(Verifier.class);

  private final String stage;
  private final long every;
  private final Counters counters;
  private final Count comparisons;
  private final AtomicBoolean differed = new AtomicBoolean();

  /**
   * Takes the stage's name in messages, such as {@code binlog}, and where it counts comparisons.
   */
  public Verifier(Subtask subtask, String stage, Count comparisons) {
    this.stage = stage;
    this.every = subtask.options.verifyEvery();
    this.counters = subtask.counters;
    this.comparisons = comparisons;
  }

  /**
   * Whether the next {@code count} results hold one to compare, after {@code done} earlier ones.
   */
  public boolean isDue(long done, int count) {
    return every != 0 && done % every + count >= every;
  }

  public void countComparison() {
    counters.add(comparisons, 1);
  }

  /** Ends the stage's plans. {@code where} must hold no row values. */
  public void mismatch(String where) {
    if (differed.compareAndSet(false, true)) {
      counters.increment(Count.MISMATCHES);
      LOG.error(
          "Schema Cache's {} plans differ from stock in {}. This and all later records get stock's"
              + " result. Earlier, unverified rows may be wrong: please report this.",
          stage,
          where);
    }
  }

  public boolean hasFoundMismatch() {
    return differed.get();
  }
}
