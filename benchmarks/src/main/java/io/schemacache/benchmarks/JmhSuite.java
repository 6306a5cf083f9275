package io.schemacache.benchmarks;

import static java.util.Objects.requireNonNull;

import io.schemacache.benchmarks.DeserializerBenchmark.Contender;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link DeserializerBenchmark}, and prints the tables of the performance page. */
public final class JmhSuite {
  private enum Effort {
    FULL(3, 3, 3, 1000),
    QUICK(1, 3, 2, 400),
    SMOKE(1, 0, 1, 50);

    final int rounds;
    final int warmUps;
    final int iterations;
    final int millis;

    Effort(int rounds, int warmUps, int iterations, int millis) {
      this.rounds = rounds;
      this.warmUps = warmUps;
      this.iterations = iterations;
      this.millis = millis;
    }
  }

  private JmhSuite() {}

  public static void main(String[] args) throws RunnerException {
    Effort effort = args.length == 0 ? Effort.FULL : Choices.parse(Effort.class, args[0]);
    List<Scenario> scenarios =
        args.length <= 1
            ? List.of(Scenario.values())
            : Arrays.stream(args).skip(1).map(name -> Choices.parse(Scenario.class, name)).toList();
    StringBuilder times =
        new StringBuilder(
            """
        | Scenario | Stock, µs | Type only, µs | Cached, µs | Floor, µs | Speed-up | Range | Over type only |
        |---|--:|--:|--:|--:|--:|--:|--:|
        """);
    StringBuilder bytes =
        new StringBuilder(
            """
        | Scenario | Stock, B | Type only, B | Cached, B | Floor, B | Cached ÷ floor |
        |---|--:|--:|--:|--:|--:|
        """);
    for (Scenario scenario : scenarios) {
      // The contenders take turns, so that a slow minute of the machine hits them all.
      List<Map<Contender, RunResult>> rounds = new ArrayList<>();
      for (int round = 1; round <= effort.rounds; round++) {
        System.out.printf(
            "%s (%d of %d), round %d of %d%n",
            scenario, scenarios.indexOf(scenario) + 1, scenarios.size(), round, effort.rounds);
        rounds.add(round(scenario, effort));
      }
      times.append(timeRow(scenario, rounds));
      bytes.append(allocationRow(scenario, rounds));
    }
    System.out.printf("%n%s%n%s", times, bytes);
  }

  private static Map<Contender, RunResult> round(Scenario scenario, Effort effort)
      throws RunnerException {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(DeserializerBenchmark.class.getName())
            .param("scenario", scenario.name())
            .forks(1)
            .jvmArgs("-Xms2g", "-Xmx2g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch")
            .warmupIterations(effort.warmUps)
            .warmupTime(TimeValue.milliseconds(effort.millis))
            .measurementIterations(effort.iterations)
            .measurementTime(TimeValue.milliseconds(effort.millis))
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    Map<Contender, RunResult> results = new EnumMap<>(Contender.class);
    for (RunResult result : new Runner(options.build()).run()) {
      results.put(Contender.valueOf(result.getParams().getParam("who")), result);
    }
    return results;
  }

  private static String timeRow(Scenario scenario, List<Map<Contender, RunResult>> rounds) {
    Function<Contender, Double> time =
        who -> Samples.of(rounds, round -> micros(round, who)).median();
    Samples speedUps =
        Samples.of(
            rounds, round -> micros(round, Contender.STOCK) / micros(round, Contender.CACHED));
    return String.format(
        Locale.ROOT,
        "| %s | %.1f | %.1f | %.2f | %.2f | %s× | %s–%s | %s× |%n",
        scenario.title,
        time.apply(Contender.STOCK),
        time.apply(Contender.TYPE_ONLY),
        time.apply(Contender.CACHED),
        time.apply(Contender.FLOOR),
        ratio(time.apply(Contender.STOCK) / time.apply(Contender.CACHED)),
        ratio(speedUps.min()),
        ratio(speedUps.max()),
        ratio(time.apply(Contender.TYPE_ONLY) / time.apply(Contender.CACHED)));
  }

  private static String allocationRow(Scenario scenario, List<Map<Contender, RunResult>> rounds) {
    Function<Contender, Double> size =
        who ->
            Samples.of(
                    rounds,
                    round ->
                        requireNonNull(
                                requireNonNull(round.get(who))
                                    .getSecondaryResults()
                                    .get("gc.alloc.rate.norm"))
                            .getScore())
                .median();
    return String.format(
        Locale.ROOT,
        "| %s | %,.0f | %,.0f | %,.0f | %,.0f | %.2f |%n",
        scenario.title,
        size.apply(Contender.STOCK),
        size.apply(Contender.TYPE_ONLY),
        size.apply(Contender.CACHED),
        size.apply(Contender.FLOOR),
        size.apply(Contender.CACHED) / size.apply(Contender.FLOOR));
  }

  private static double micros(Map<Contender, RunResult> round, Contender who) {
    return requireNonNull(round.get(who)).getPrimaryResult().getScore();
  }

  private static String ratio(double value) {
    return String.format(Locale.ROOT, value < 3 ? "%.2f" : "%.1f", value);
  }
}
