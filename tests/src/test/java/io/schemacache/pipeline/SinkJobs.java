package io.schemacache.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.Soak;
import io.schemacache.testkit.SqlCase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Whole pipelines from a real MySQL into one kind of sink, submitted by the CLI with no {@code
 * --jar}.
 */
abstract class SinkJobs {
  /** Returns a place of its own for a database's rows. */
  abstract SinkRows sinkFor(String database) throws Exception;

  /** Before 3.5, the transform and the schema operator are stock's. */
  static List<SqlCase> cases() throws IOException {
    return SqlCase.in("pipeline-cases").stream()
        .filter(example -> Release.atLeast("3.5") || example.database().equals("binary_key"))
        .toList();
  }

  void run(SqlCase example) throws Exception {
    Rig rig = new Rig(Shared.mysql());
    rig.create(example.database(), "SELECT 1");
    SinkRows sink = sinkFor(example.database());
    Pipeline pipeline = SinkJars.pipeline(rig, true, true, sink.options()).behavior("lenient");
    example.pairs("pipeline").forEach(pipeline::setting);
    pipeline.edit(
        "\npipeline:\n",
        example
                .setUp()
                .lines()
                .filter(line -> line.startsWith("-- @yaml "))
                .map(line -> "\n" + line.substring(9))
                .collect(Collectors.joining())
            + "\npipeline:\n");
    pipeline.flink(Map.of("execution.checkpointing.interval", "300 ms"));
    TimeZone zone = TimeZone.getDefault();
    try (Connection connection = rig.server.connect();
        Statement session = connection.createStatement()) {
      session.execute("USE " + example.database());
      example.setUp(session);
      example.lines("zone").forEach(name -> TimeZone.setDefault(TimeZone.getTimeZone(name)));
      try (Cluster.Job job = pipeline.submit(null)) {
        example.play(session, () -> sink.sync(rig, job), () -> {});
        assertThat(job.total("handOverCount") + job.total("mismatchCount")).isZero();
      }
    } finally {
      TimeZone.setDefault(zone);
    }
    for (String expectation : example.lines("expect")) {
      sink.assertHolds(rig, expectation);
    }
  }

  /**
   * Our sink also runs behind stock's source, and is restored from a checkpoint of a job that was
   * cut off.
   */
  @Test
  void aJobMovesFromStockToUsAndBackAndEachChangeArrivesOnce() throws Exception {
    Rig rig = new Rig(Shared.mysql());
    rig.create(
        "moved",
        "CREATE TABLE moved.t (id INT PRIMARY KEY, n INT, unread INT); INSERT INTO moved.t VALUES (1, 0, 0), (2, 0, 0)");
    SinkRows sink = sinkFor("moved");
    String state = null;
    List<String> stages = List.of("stock", "both", "sink", "stock");
    for (String cached : stages) {
      Pipeline pipeline =
          SinkJars.pipeline(rig, cached.equals("both"), !cached.equals("stock"), sink.options())
              .edit(
                  "\npipeline:\n",
                  "\ntransform:\n  - source-table: moved.t\n    projection: id, n + 1 AS later\n\npipeline:\n")
              .flink(Map.of("execution.checkpointing.interval", "300 ms"));
      try (Cluster.Job job = pipeline.submit(state)) {
        sink.sync(rig, job);
        rig.server.execute("UPDATE moved.t SET n = n + 1");
        sink.sync(rig, job);
        // The sink, and from 3.5 the three operators.
        assertThat(job.metric("fastPathCount"))
            .filteredOn(count -> count > 0)
            .hasSizeGreaterThanOrEqualTo(
                cached.equals("stock") ? 0 : Release.atLeast("3.5") ? 4 : 1);
        state = cached.equals("both") ? job.checkpoint() : job.stopWithSavepoint(rig.folder);
      }
      if (cached.equals("both")) {
        state = Soak.latestIn(Path.of(URI.create(state)).getParent());
      }
    }

    sink.assertHolds(rig, "t id,later: SELECT id, n + 1 FROM t");
    assertThat(sink.changes())
        .filteredOn(change -> change.table().equals("t"))
        .hasSize(2 + 2 * stages.size());
  }
}
