package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.event.Event;
import org.awaitility.core.ConditionTimeoutException;

/**
 * One round of the soak test: a job takes a parallel snapshot and goes on into the log while {@link
 * Writers} are at work, and is failed or restored at seeded moments.
 *
 * <p>{@code -Dsoak.restores} says how many in all, {@code -Dsoak.seed} gives the first round's
 * seed, and {@code -Dsoak.stock=true} runs the stock source instead, whose wrong rows are only
 * counted.
 *
 * @param totals where a SQL job puts each table's COUNT and SUM
 * @param settings the Flink settings that the job needs
 */
public record Soak(
    String schema, boolean cached, KeyedRows rows, Totals totals, Map<String, String> settings) {
  public static final int CHUNK_SIZE = 100;
  public static final int PARALLELISM = 2;
  private static final int RESTORES_PER_ROUND = 10;
  private static final int ROWS = 600;

  /** Starts a round's job, from a checkpoint unless that is null. */
  public interface Submission {
    Cluster.Job submit(Soak soak, String checkpoint) throws Exception;
  }

  /** Takes whether the job has a backfill. Without one, stock's design repeats changes. */
  public static void run(DatabaseServer server, boolean backfill, Submission submission)
      throws Exception {
    int restores = Integer.getInteger("soak.restores", 6);
    boolean cached = !Boolean.getBoolean("soak.stock");
    int seed = Integer.getInteger("soak.seed", 1);
    int wrongRounds = 0;
    int wrongRows = 0;
    int stalledRounds = 0;
    int rounds = 0;
    for (int done = 0; done < restores; done += RESTORES_PER_ROUND, rounds++) {
      int count = Math.min(RESTORES_PER_ROUND, restores - done);
      Set<String> wrong;
      try {
        wrong = round(server, submission, cached, backfill, seed + rounds, count);
      } catch (AssertionError | ConditionTimeoutException stalled) {
        if (cached) {
          throw stalled;
        }
        System.out.printf("Soak round %d: the job stalled or ended%n", seed + rounds);
        stalledRounds++;
        continue;
      }
      System.out.printf("Soak round %d: %d wrong rows%n", seed + rounds, wrong.size());
      if (cached) {
        assertThat(wrong).as("wrong rows with seed %d", seed + rounds).isEmpty();
      }
      wrongRounds += wrong.isEmpty() ? 0 : 1;
      wrongRows += wrong.size();
    }
    System.out.printf(
        "Soak of %s: %d restores, and %d wrong rows in %d of %d rounds; %d did not finish%n",
        cached ? "Schema Cache" : "stock", restores, wrongRows, wrongRounds, rounds, stalledRounds);
  }

  /** Submits a Java source. */
  public Cluster.Job submit(Cluster cluster, Source<Event, ?, ?> source, String checkpoint)
      throws Exception {
    Map<String, String> all = cluster.clientSettings();
    all.putAll(settings);
    return DataStreams.submit(cluster, all, source, rows, PARALLELISM, checkpoint);
  }

  private static Set<String> round(
      DatabaseServer server,
      Submission submission,
      boolean cached,
      boolean backfill,
      int seed,
      int restores)
      throws Exception {
    Path checkpoints = Files.createTempDirectory(Shared.folder(), "soak");
    server.useNew(checkpoints.getFileName().toString());
    String schema = server.schemaOf(server.database());
    Soak soak =
        new Soak(schema, cached, KeyedRows.create(), new Totals(), settingsFor(checkpoints));
    Random random = new Random(seed);
    Oracle oracle = new Oracle(server, schema, List.of("by_number", "by_bytes", "by_text"));
    List<KeyType> keys = KeyType.of(server);
    try (Writers writers =
        new Writers(
            server,
            Map.of("by_number", KeyType.NUMBER, "by_bytes", keys.get(0), "by_text", keys.get(1)))) {
      writers.create();
      writers.fill(ROWS);
      writers.start(random);
      Cluster.Job job = submission.submit(soak, null);
      try {
        for (int restore = 1; restore <= restores; restore++) {
          int failures = soak.rows().failures();
          soak.rows().failAfter(random.nextInt(ROWS * 2 / 3));
          job.await("a failure", () -> soak.rows().failures() > failures);
          // After a task's failure Flink keeps the enumerator, so some jobs are submitted
          // anew.
          if (random.nextInt(3) == 0) {
            job.close();
            job = submission.submit(soak, latestIn(checkpoints));
          }
        }
        writers.stop();
        oracle.awaitCaughtUp(job, soak.rows());
        Set<String> wrong = oracle.wrongRows(soak.rows());
        wrong.addAll(backfill ? soak.rows().madeUp() : List.of());
        wrong.addAll(soak.totals().differences(oracle));
        return wrong;
      } finally {
        job.close();
      }
    }
  }

  static Map<String, String> settingsFor(Path checkpoints) {
    Map<String, String> settings = new HashMap<>(Cluster.retainedCheckpoints(checkpoints));
    settings.put("execution.checkpointing.interval", "100 ms");
    settings.put("restart-strategy.type", "fixed-delay");
    settings.put("restart-strategy.fixed-delay.attempts", "50");
    settings.put("restart-strategy.fixed-delay.delay", "100 ms");
    return settings;
  }

  /** Returns the path of the last checkpoint in a folder, or null. */
  public static String latestIn(Path checkpoints) throws IOException {
    try (Stream<Path> files = Files.walk(checkpoints)) {
      return files
          .filter(file -> file.endsWith("_metadata"))
          .map(Path::getParent)
          .max(Comparator.comparing(chk -> Long.valueOf(chk.getFileName().toString().substring(4))))
          .map(chk -> chk.toUri().toString())
          .orElse(null);
    }
  }
}
