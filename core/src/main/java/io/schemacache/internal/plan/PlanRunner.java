package io.schemacache.internal.plan;

import io.schemacache.HandOverReason;
import io.schemacache.internal.runtime.Counters;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.internal.runtime.Verifier;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one way to run a plan. It finds or makes an input's plan and runs it. It compares the plan's
 * first result, and a sample of the others, with stock's. Whatever is in doubt, it counts, names
 * and leaves to stock's code. For one thread at a time.
 *
 * @param <I> what the stage takes
 * @param <P> its plans
 * @param <R> what it makes of one input
 */
public abstract class PlanRunner<I, P extends Plan, R> implements Stage {
  /**
   * Beyond so many first results, only a share of the inputs may be one, or a table that changes
   * shape all the time would be slower than in stock.
   */
  private static final int FREE_FIRST_CHECKS = 1_000;

  private static final int INPUTS_PER_FIRST_CHECK = 100;

  /** The heap may have no room for stock's copy of a larger result beside ours. */
  private static final int LARGEST_FIRST_CHECK = 1 << 20;

  private final Subtask subtask;
  private final Counters counters;
  private final Verifier verifier;
  private final HandOvers handOvers;
  private long firstChecks;

  /** Takes the stage's name in messages. */
  protected PlanRunner(Subtask subtask, String stage) {
    this.subtask = subtask;
    this.counters = subtask.counters;
    this.verifier = new Verifier(subtask, stage, Count.VERIFIED_RECORDS);
    this.handOvers = new HandOvers(counters);
  }

  /** Returns why no input can be planned, if none can. */
  protected @Nullable HandOverReason refusal() {
    return null;
  }

  /** Names an input's table, for messages. */
  protected abstract @Nullable Object tableOf(I input);

  /** Returns the stored plan for an input's shape, if there is one. */
  protected abstract @Nullable P find(I input) throws HandOver;

  /** Makes the plan for an input's shape, and stores it. */
  protected abstract P plan(I input) throws Exception;

  /**
   * Whether stock's code may see a plan's first input too, though the user has not asked for that.
   */
  protected boolean checksFirst(I input) {
    return true;
  }

  /**
   * Returns an input's result. After an exception, the input must be as it was.
   *
   * @param compared whether stock's code will take the input next, and must find it as it was
   */
  protected abstract R run(P plan, I input, boolean compared) throws Exception;

  /**
   * Returns stock's result.
   *
   * @param sampled false if this is only the check of a plan's first result
   */
  protected abstract R byStock(I input, boolean sampled) throws Exception;

  /** Returns about how many bytes a result takes. */
  protected abstract long sizeOf(R result);

  /** Says where two results differ, as in {@code column price}, if they do. */
  protected abstract Optional<String> difference(I input, R ours, R stocks) throws Exception;

  /**
   * Returns an input's result, or null if the caller must give it to stock's code. It throws only
   * what stock's code has thrown.
   */
  public final @Nullable R tryPlan(I input) throws Exception {
    HandOverReason off = offReason();
    if (off != null) {
      counters.increment(off);
      return null;
    }
    boolean sampled = verifier.isDue(counters.get(Count.FAST_RECORDS), 1);
    boolean compared;
    R ours;
    try {
      P plan = planFor(input);
      HandOver obstacle = plan.obstacle();
      if (obstacle != null) {
        return handOver(obstacle, input);
      }
      compared =
          sampled
              || (!plan.trusted
                  && checksFirst(input)
                  && firstChecks
                      < FREE_FIRST_CHECKS
                          + counters.get(Count.FAST_RECORDS) / INPUTS_PER_FIRST_CHECK);
      ours = run(plan, input, compared);
      if (compared && !sampled && sizeOf(ours) > LARGEST_FIRST_CHECK) {
        compared = false; // The check waits for a smaller one.
      } else {
        plan.trusted = true;
      }
    } catch (HandOver why) {
      return handOver(why, input);
    } catch (VirtualMachineError e) {
      throw e;
    } catch (Throwable t) {
      // Stock may fail earlier, or otherwise, so even an Error is left for it to throw.
      if (t instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      return handOver(new HandOver(t), input);
    }
    if (compared) {
      return compare(input, ours, sampled);
    }
    counters.add(Count.FAST_RECORDS, 1);
    return ours;
  }

  /** Counts as hits only the look-ups that have saved work. */
  protected final P planFor(I input) throws Exception {
    P plan = find(input);
    if (plan == null) {
      counters.add(Count.PLAN_MISSES, 1);
      return plan(input);
    }
    if (plan.obstacle() == null) {
      counters.add(Count.PLAN_HITS, 1);
    }
    return plan;
  }

  /**
   * Counts and names an input that goes to stock's code, and returns null. Any thread may call it.
   */
  protected final @Nullable R handOver(HandOver why, I input) {
    noteHandOver(why, tableOf(input));
    return null;
  }

  protected final void noteHandOver(HandOver why, @Nullable Object table) {
    handOvers.countAndLog(why, table);
  }

  private R compare(I input, R ours, boolean sampled) throws Exception {
    if (sampled) {
      verifier.countComparison();
    } else {
      firstChecks++;
    }
    R stocks;
    try {
      stocks = byStock(input, sampled);
    } catch (Exception e) {
      leaveForGood(input, "the delegate threw " + e.getClass().getName());
      throw e;
    }
    Optional<String> where = difference(input, ours, stocks);
    if (where.isPresent()) {
      leaveForGood(input, where.get());
      return stocks;
    }
    counters.add(Count.FAST_RECORDS, 1);
    return ours;
  }

  private void leaveForGood(I input, String where) {
    counters.increment(HandOverReason.VERIFICATION_FAILED);
    verifier.mismatch("table " + tableOf(input) + ", " + where);
  }

  @Override
  public final @Nullable HandOverReason offReason() {
    return verifier.hasFoundMismatch() ? HandOverReason.VERIFICATION_FAILED : refusal();
  }

  @Override
  public final List<String> handedOverTables() {
    return handOvers.describe(offReason());
  }

  /** Returns the latest hand-over of a single input, for a caller that has just given one. */
  public final @Nullable HandOver lastHandOver() {
    return handOvers.last;
  }

  public final Subtask subtask() {
    return subtask;
  }
}
