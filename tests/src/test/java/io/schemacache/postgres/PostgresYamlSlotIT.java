package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.Recording;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The connector moves its slot some checkpoints late. If the checkpoint whose turn it is was taken
 * in the snapshot, it moves the slot to what it has read by now, which no checkpoint holds yet.
 */
class PostgresYamlSlotIT extends OnPostgres {
  private static final int SNAPSHOT_ROWS = 1_000;

  @ParameterizedTest
  @CsvSource({
    "false, 3, 3, true",
    "true,  3, 3, true",
    "false, 3, 4, false",
    "true,  3, 4, false",
    "false, 0, 1, false",
    "true,  0, 1, false"
  })
  void aFailureSoonAfterTheSnapshotLosesRowsWithEitherSource(
      boolean cached, int delay, int checkpoints, boolean loses) throws Exception {
    String name = "slot_" + cached + delay + checkpoints;
    rig.create(
        name,
        "CREATE TABLE t (id serial PRIMARY KEY); INSERT INTO t SELECT generate_series(-%d, -1)"
            .formatted(SNAPSHOT_ROWS));
    PostgresRig.Pipeline pipeline =
        rig.pipeline(cached, name)
            .restartable()
            .set("tables", name + ".public.t")
            .set("scan.lsn-commit.checkpoints-num-delay", Integer.toString(delay))
            // Ten slow chunks leave time for a checkpoint in the snapshot.
            .set("scan.incremental.snapshot.chunk.size", "100")
            .set("debezium.poll.interval.ms", "500");
    Recording recording = pipeline.recording;
    try (Job job = pipeline.submit(null)) {
      job.await("two chunks", () -> recording.changes().size() >= 200);
      job.checkpoint();
      job.await("the snapshot", () -> recording.changes().size() == SNAPSHOT_ROWS);
      AtomicBoolean writing = new AtomicBoolean(true);
      FutureTask<Integer> writer = new FutureTask<>(() -> insertWhile(writing));
      new Thread(writer).start();
      try {
        job.await("the log phase", () -> recording.changes().size() > SNAPSHOT_ROWS);
        for (int i = 0; i < checkpoints; i++) {
          Thread.sleep(700);
          job.checkpoint();
        }
        Thread.sleep(1_000);
        recording.failAfter(0);
        job.await("the failure", () -> recording.failures() == 1);
      } finally {
        writing.set(false);
      }
      int written = writer.get() + 1;
      postgres.execute("INSERT INTO t DEFAULT VALUES");
      job.await(
          "the last row",
          () -> recording.changes().stream().anyMatch(row -> row.after().getInt(0) == written));
      long arrived =
          recording.changes().stream().mapToInt(row -> row.after().getInt(0)).distinct().count();
      long lost = SNAPSHOT_ROWS + written - arrived;
      assertThat(lost > 0).as("%d of %d changes are lost", lost, written).isEqualTo(loses);
    }
  }

  private int insertWhile(AtomicBoolean writing) throws Exception {
    int rows = 0;
    for (; writing.get(); rows++) {
      postgres.execute("INSERT INTO t DEFAULT VALUES");
    }
    return rows;
  }
}
