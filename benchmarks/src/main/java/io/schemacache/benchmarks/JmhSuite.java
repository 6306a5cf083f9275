package io.schemacache.benchmarks;

import static io.schemacache.benchmarks.DeserializerBenchmark.Contender.CACHED;
import static io.schemacache.benchmarks.DeserializerBenchmark.Contender.FLOOR;
import static io.schemacache.benchmarks.DeserializerBenchmark.Contender.STOCK;
import static io.schemacache.benchmarks.DeserializerBenchmark.Contender.TYPE_ONLY;

import io.schemacache.benchmarks.DeserializerBenchmark.Contender;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigurationUtils;
import org.openjdk.jmh.runner.RunnerException;

/** Runs {@link DeserializerBenchmark}, and prints the tables of the performance page. */
public final class JmhSuite {
  private JmhSuite() {}

  public static void main(String[] args) throws RunnerException {
    Turns.Effort effort = Turns.Effort.of(args);
    List<Scenario> scenarios =
        args.length <= 1
            ? List.of(Scenario.values())
            : Stream.of(args)
                .skip(1)
                .map(name -> ConfigurationUtils.convertToEnum(name, Scenario.class))
                .toList();
    StringBuilder times =
        new StringBuilder(
            """
        | Scenario | Stock, µs | Type only, µs | Cached, µs | Floor, µs | Speed-up | Middle half | Over type only |
        |---|--:|--:|--:|--:|--:|--:|--:|
        """);
    StringBuilder bytes =
        new StringBuilder(
            """
        | Scenario | Stock, B | Type only, B | Cached, B | Floor, B | Cached ÷ floor |
        |---|--:|--:|--:|--:|--:|
        """);
    for (Scenario scenario : scenarios) {
      System.out.printf(
          "%s (%d of %d)%n", scenario, scenarios.indexOf(scenario) + 1, scenarios.size());
      Turns<Contender> turns =
          new Turns<>(
              DeserializerBenchmark.class,
              Map.of("scenario", scenario.name()),
              STOCK,
              CACHED,
              effort);
      times.append(timeRow(scenario, turns));
      bytes.append(allocationRow(scenario, turns));
    }
    System.out.printf("%n%s%n%s", times, bytes);
  }

  private static String timeRow(Scenario scenario, Turns<Contender> turns) {
    return String.format(
        Locale.ROOT,
        "| %s | %.2f | %.2f | %.2f | %.2f | %s | %s | %s |%n",
        scenario.title,
        turns.micros(STOCK),
        turns.micros(TYPE_ONLY),
        turns.micros(CACHED),
        turns.micros(FLOOR),
        turns.speedUpOver(STOCK),
        turns.spread(),
        turns.speedUpOver(TYPE_ONLY));
  }

  private static String allocationRow(Scenario scenario, Turns<Contender> turns) {
    return String.format(
        Locale.ROOT,
        "| %s | %,.0f | %,.0f | %,.0f | %,.0f | %.2f |%n",
        scenario.title,
        turns.bytes(STOCK),
        turns.bytes(TYPE_ONLY),
        turns.bytes(CACHED),
        turns.bytes(FLOOR),
        turns.bytes(CACHED) / turns.bytes(FLOOR));
  }
}
