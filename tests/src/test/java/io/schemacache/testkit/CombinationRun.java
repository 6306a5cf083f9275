package io.schemacache.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.awaitility.core.ConditionTimeoutException;

/** Runs a {@link Combination} on one source, in a database of its own, and judges it exactly. */
final class CombinationRun {
  private static final int ROWS = 300;

  /** Stock stalls in some jobs, and no test can wait for what never comes. */
  private static final Duration STOCKS_LIMIT = Duration.ofSeconds(30);

  private final Rig rig;
  private final DatabaseServer server;
  private final Combination job;
  private final boolean cached;
  private final Duration limit;
  private final Random random;
  private Path checkpoints;
  private Pipeline pipeline;
  private Cluster.Job running;

  /** What was wrong, or what the job ended with. */
  final List<String> details = new ArrayList<>();

  CombinationRun(Rig rig, Combination job, boolean cached) {
    this.rig = rig;
    this.server = rig.server;
    this.job = job;
    this.cached = cached;
    this.limit = cached ? Await.LIMIT : STOCKS_LIMIT;
    this.random = new Random(job.seed);
  }

  Judge.Finding run() throws Exception {
    if (job.mysql) {
      server.execute("RESET MASTER");
    }
    checkpoints = Files.createTempDirectory(rig.folder, "job");
    rig.create(checkpoints.getFileName().toString(), "SELECT 1");
    KeyType key = job.keyOn(server);
    // One SQL table reads both, so its column needs one type.
    try (Writers writers =
        new Writers(
            server, Map.of("keyed", key, "numbered", job.api == Api.SQL ? key : KeyType.NUMBER))) {
      writers.create();
      if (!job.mysql) {
        publish();
      }
      pipeline = describe();
      try {
        play(writers);
      } catch (ConditionTimeoutException | AssertionError stalledOrEnded) {
        details.add(stalledOrEnded.getMessage());
        return Judge.Finding.STOPS;
      } finally {
        if (running != null) {
          running.failure().ifPresent(details::add);
          running.close();
        }
      }
    }
    if (!details.isEmpty()) {
      return Judge.Finding.STOPS;
    }
    Judge judge =
        new Judge(server, pipeline.recording)
            .forgivingRepeats(job.mode.equals("initial") && !job.backfill);
    judge.compareAll(server);
    details.addAll(judge.wrong);

    return details.isEmpty() ? Judge.Finding.RIGHT : Judge.Finding.WRONG;
  }

  private void play(Writers writers) throws Exception {
    if (job.hasSnapshot()) {
      writers.fill(ROWS);
    }
    if (job.mode.equals("snapshot")) {
      running = pipeline.submit(null);
      Await.until("the job to end", limit, running::hasEnded);
      return;
    }
    if (job.hasSnapshot()) {
      writers.start(random);
      running = pipeline.submit(null);
    } else {
      running = pipeline.submit(null);
      sync();
      running.checkpoint();
      writers.fill(ROWS);
      writers.useXa();
      writers.start(random);
    }
    for (int left = job.restores; left > 1; left--) {
      restoreAfter(random.nextInt(ROWS));
    }
    sync();
    // A chunk lacks an XA transaction that stays prepared, and a snapshot takes no DDL.
    writers.useXa();
    if (job.addsColumn) {
      server.execute(
          "ALTER TABLE %s.numbered ADD later INT".formatted(server.schemaOf(server.database())));
    }
    awaitEvents(50);
    if (job.restores > 0) {
      restoreAfter(random.nextInt(50));
    }
    writers.stop();
    sync();
  }

  private void restoreAfter(int events) throws Exception {
    awaitEvents(events + 1);
    if (running.failure().isEmpty()) {
      running.close();
      String checkpoint = Soak.latestIn(checkpoints);
      if (checkpoint == null) {
        pipeline.recording.clear();
      }

      running = pipeline.submit(checkpoint);
      running.awaitRunning();
    }
  }

  private void awaitEvents(int more) {
    int wanted = pipeline.recording.size() + more;
    Await.until(
        "more events", limit, () -> pipeline.recording.size() >= wanted || running.hasEnded());
  }

  private void sync() throws Exception {
    Judge.sync(server, Map.of(new Judge(server, pipeline.recording), running), limit);
  }

  private Pipeline describe() throws Exception {
    Pipeline described = rig.pipeline(cached).parallelism(job.parallelism).behavior(job.behavior);
    described.flink(Cluster.retainedCheckpoints(checkpoints));
    if (job.batch) {
      described.setting("execution.runtime-mode", "BATCH");
    } else {
      described.flink(Map.of("execution.checkpointing.interval", "150 ms"));
    }
    job.options.forEach(described::set);
    if (!job.mysql && job.publication.byRoot() && job.mode.equals("snapshot")) {
      // A one-off copy gives a captured partition under its own name.
      described.set("tables", server.database() + ".public.(keyed|numbered|zz_mark)");
    }
    if (job.mode.equals("timestamp")) {
      described.set(
          "scan.startup.timestamp-millis", Long.toString(1000 * Instant.now().getEpochSecond()));
    } else if (job.mode.equals("specific-offset")) {
      try (Connection connection = server.connect();
          ResultSet status = connection.createStatement().executeQuery("SHOW MASTER STATUS")) {
        status.next();
        if (job.gtids) {
          described.set("scan.startup.specific-offset.gtid-set", status.getString(5));
        } else {
          described.set("scan.startup.specific-offset.file", status.getString(1));
          described.set("scan.startup.specific-offset.pos", status.getString(2));
        }
      }
    }
    return job.api == null ? described : described.through(job.api, SqlColumns.ofAllTables(server));
  }

  private void publish() throws SQLException {
    if (job.publication.byRoot()) {
      server.execute(
          "DROP TABLE keyed; CREATE TABLE keyed (id INT NOT NULL, v INT, k %s PRIMARY KEY) PARTITION BY HASH (k)"
              .formatted(job.keyOn(server)));
      for (int i = 0; i < 2; i++) {
        server.execute(
            "CREATE TABLE keyed_%d PARTITION OF keyed FOR VALUES WITH (MODULUS 2, REMAINDER %<d)"
                    .formatted(i)
                + server.wholeRows("keyed_" + i));
      }
    }
    String members =
        switch (job.publication) {
          case FOR_ALL_TABLES -> "FOR ALL TABLES";
          case FOR_TABLE -> "FOR TABLE keyed, numbered, zz_mark";
          case FOR_SCHEMA -> "FOR TABLES IN SCHEMA public";
          case BY_ROOT, FILTERED_BY_ROOT ->
              "FOR TABLE keyed, numbered, zz_mark WITH (publish_via_partition_root)";
          case CREATED_BY_THE_JOB, FILTERED, NONE -> null;
        };
    server.execute(
        "DROP PUBLICATION dbz_publication"
            + (members == null ? "" : "; CREATE PUBLICATION dbz_publication " + members));
  }
}
