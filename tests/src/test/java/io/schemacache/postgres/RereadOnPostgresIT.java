package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.Judge;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Rereads;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class RereadOnPostgresIT extends Rereads {
  @Override
  @SuppressWarnings("UnnecessaryLambda") // A reference would link to the connector on every route.
  protected Rig newRig() throws Exception {
    return new Rig(Shared.postgres(), (cached, options) -> JavaSources.of(cached, options));
  }

  @Test
  void everyTableWithAWeakIdentityIsNamedAtSubmission() throws Exception {
    rig.create(
        "weak",
        "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY); CREATE TABLE whole (id int PRIMARY KEY)"
            + rig.server.wholeRows("whole"));

    String told = Logs.all(() -> rig.pipeline(true).slot("job").submit(null).close());

    assertThat(told)
        .contains(
            "ALTER TABLE \"public\".\"a\" REPLICA IDENTITY FULL",
            "ALTER TABLE \"public\".\"b\" REPLICA IDENTITY FULL")
        .doesNotContain("\"whole\"");
  }

  @Test
  void aColumnThatIsAddedInTheFirstSnapshotArrives() throws Exception {
    rig.create(
        "early",
        "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t SELECT generate_series(1, 60), 0"
            + rig.server.wholeRows("t"));
    Pipeline pipeline =
        rig.pipeline(true).slot("job").evolving().set("scan.incremental.snapshot.chunk.size", "2");
    Cluster.Job job = pipeline.start();
    job.await("the first chunk", () -> pipeline.recording.withoutMarks().size() > 1);
    try (Connection connection = rig.server.connect();
        Statement sql = connection.createStatement()) {
      sql.execute("BEGIN; ALTER TABLE t ADD later int DEFAULT 7");
      assertThat(pipeline.recording.withoutMarks()).hasSizeLessThan(50);
      sql.execute("UPDATE t SET later = 8 WHERE id IN (1, 60); COMMIT");
    }
    new Judge(rig.server, pipeline.recording).forgivingRepeats(true).assertRightIn(rig, job);
  }
}
