package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the same job on stock and on us, and compares both with the database. Ours must be right
 * whatever stock is, since no job here has a cause for a stop.
 *
 * <p>{@code -Dharm.jobs} says how many jobs to draw, and {@code -Dharm.seed} gives the first seed.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class NoHarm {
  private final boolean mysql;
  private final Map<String, Integer> counts = new TreeMap<>();

  protected NoHarm(boolean mysql) {
    this.mysql = mysql;
  }

  Stream<Combination> jobs() {
    int first = Integer.getInteger("harm.seed", 1);
    return IntStream.range(first, first + Integer.getInteger("harm.jobs", 2))
        .mapToObj(seed -> new Combination(seed, mysql));
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void everyChangeArrivesOnce(Combination job) throws Exception {
    Rig rig = new Rig(serverFor(job));
    CombinationRun ours = new CombinationRun(rig, job, true);
    CombinationRun stock = new CombinationRun(rig, job, false);

    Judge.Finding found = ours.run();
    Judge.Finding stocks = stock.run();

    counts.merge("ours " + found, 1, Integer::sum);
    counts.merge("stock " + stocks, 1, Integer::sum);
    System.out.printf(
        "Job %s, key %s: ours %s, stock %s %.300s%n",
        job, job.keyOn(rig.server), found, stocks, stock.details);
    assertThat(found)
        .as("ours, where stock is %s: %.1500s", stocks, ours.details)
        .isEqualTo(Judge.Finding.RIGHT);
  }

  @AfterAll
  void printCounts() {
    System.out.println("Jobs in all: " + counts);
  }

  private static DatabaseServer serverFor(Combination job) throws Exception {
    if (job.mysql) {
      return job.gtids ? Shared.mysql(MySqlServer.gtids()) : Shared.mysql();
    }
    return job.publication == Combination.PublicationWay.NONE
        ? Shared.postgres(PostgresServer.WITH_DECODERBUFS)
        : Shared.postgres(job.seed % 4 == 1 ? PostgresServer.VERSION_18 : "postgres");
  }
}
