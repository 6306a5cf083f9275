package io.schemacache.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.flink.configuration.ConfigurationUtils;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * One JMH benchmark's results, for contenders that took turns.
 *
 * <p>A shared machine changes speed every few seconds. So the contenders take turns within each
 * fork, in short iterations. Cycles of turns are ranked by their speed-up, and every time is the
 * geometric mean over the middle half. A speed-up is thus the ratio of the times beside it.
 *
 * @param <C> the contenders
 */
final class Turns<C extends Enum<C>> {
  private static final int TURN_MILLIS = 100;

  enum Effort {
    FULL(2, 48, 16),
    QUICK(1, 40, 8),
    /** Only shows that a benchmark works, so it stays in this JVM. */
    SMOKE(0, 0, 1);

    final int forks;

    /** Whole cycles, of two contenders or of four. */
    final int warmUpTurns;

    final int cycles;

    Effort(int forks, int warmUpTurns, int cycles) {
      this.forks = forks;
      this.warmUpTurns = warmUpTurns;
      this.cycles = cycles;
    }

    /** Reads the first word of a command line. */
    static Effort of(String[] args) {
      return args.length == 0 ? FULL : ConfigurationUtils.convertToEnum(args[0], Effort.class);
    }
  }

  private final C stock;
  private final C cached;
  private final List<Map<C, IterationResult>> middleHalf;

  /** Runs a benchmark whose parameter {@code who} takes contenders joined by {@code +}. */
  Turns(Class<?> benchmark, Map<String, String> parameters, C stock, C cached, Effort effort)
      throws RunnerException {
    this.stock = stock;
    this.cached = cached;
    List<C> contenders = List.of(stock.getDeclaringClass().getEnumConstants());
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(benchmark.getName())
            .param("who", contenders.stream().map(C::name).collect(Collectors.joining("+")))
            .forks(effort.forks)
            .jvmArgs("-Xms2g", "-Xmx2g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch")
            .warmupIterations(effort.warmUpTurns)
            .warmupTime(TimeValue.milliseconds(TURN_MILLIS))
            .measurementIterations(effort.cycles * contenders.size())
            .measurementTime(TimeValue.milliseconds(TURN_MILLIS))
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    parameters.forEach(options::param);

    List<Map<C, IterationResult>> cycles = new ArrayList<>();
    for (BenchmarkResult fork : new Runner(options.build()).runSingle().getBenchmarkResults()) {
      Iterator<IterationResult> iterations = fork.getIterationResults().iterator();
      while (iterations.hasNext()) {
        Map<C, IterationResult> cycle = new EnumMap<>(stock.getDeclaringClass());
        contenders.forEach(who -> cycle.put(who, iterations.next()));
        cycles.add(cycle);
      }
    }
    cycles.sort(Comparator.comparingDouble(this::speedUpIn));
    this.middleHalf = cycles.subList(cycles.size() / 4, cycles.size() - cycles.size() / 4);
  }

  double micros(C who) {
    return mean(cycle -> requireNonNull(cycle.get(who)).getPrimaryResult().getScore());
  }

  double bytes(C who) {
    return mean(
        cycle ->
            requireNonNull(
                    requireNonNull(cycle.get(who)).getSecondaryResults().get("gc.alloc.rate.norm"))
                .getScore());
  }

  String speedUpOver(C who) {
    return ratio(micros(who) / micros(cached)) + "×";
  }

  /** Returns the quartiles of the cycles' speed-ups over stock. */
  String spread() {
    return ratio(speedUpIn(middleHalf.get(0)))
        + "–"
        + ratio(speedUpIn(middleHalf.get(middleHalf.size() - 1)));
  }

  private double speedUpIn(Map<C, IterationResult> cycle) {
    return requireNonNull(cycle.get(stock)).getPrimaryResult().getScore()
        / requireNonNull(cycle.get(cached)).getPrimaryResult().getScore();
  }

  private double mean(ToDoubleFunction<Map<C, IterationResult>> figure) {
    return Math.exp(middleHalf.stream().mapToDouble(figure).map(Math::log).average().orElseThrow());
  }

  private static String ratio(double value) {
    return String.format(Locale.ROOT, value < 3 ? "%.2f" : "%.1f", value);
  }
}
