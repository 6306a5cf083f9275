package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.DroppedInSnapshot;
import io.schemacache.testkit.DroppedNotNull;
import io.schemacache.testkit.Judge;
import io.schemacache.testkit.KafkaServer;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.SqlCase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Postgres pipeline's corrected declarations, through upgrades and into a real sink. */
class PostgresYamlDeclarationsIT extends OnPostgres {
  private static final String TABLE =
      "CREATE TABLE t (id int PRIMARY KEY, at timestamptz, twice int GENERATED ALWAYS AS (2 * id) STORED, amount numeric, last int);"
          + " ALTER TABLE t REPLICA IDENTITY FULL";
  private static final String INSERT =
      "INSERT INTO t (id, at, amount, last) VALUES (%d, '2024-03-10 02:30:00.1+05:45', 12.345, 7)";

  @ParameterizedTest
  @ValueSource(strings = {"lenient", "evolve"})
  void anOldDeclarationIsUpgradedAndTheValuesAreRight(String behavior) throws Exception {
    rig.create(behavior, TABLE);
    Pipeline pipeline =
        rig.pipeline(false)
            .slot("job")
            .behavior(behavior)
            .edit("\npipeline:\n", "\npipeline:\n  local-time-zone: Asia/Shanghai\n");
    Judge judge = new Judge(rig.server, pipeline.recording);
    String savepoint = oldSavepoint(pipeline, judge);

    postgres.execute(INSERT.formatted(1));
    try (Cluster.Job job = pipeline.restore(savepoint)) {
      Judge.sync(postgres, Map.of(judge, job));
      postgres.execute(INSERT.formatted(2));
      Judge.sync(postgres, Map.of(judge, job));
      // A lenient sink keeps a dropped column, and gives it NULL.
      judge.assertRight(postgres, "twice");
    }
  }

  @Test
  void anOldDeclarationThatTheSinkWouldKeepStopsTheJob() throws Exception {
    rig.create("ignoring", TABLE);
    Pipeline pipeline = rig.pipeline(false).slot("job").behavior("ignore");
    String savepoint = oldSavepoint(pipeline, new Judge(rig.server, pipeline.recording));

    postgres.execute(INSERT.formatted(1));
    try (Cluster.Job job = pipeline.restore(savepoint)) {
      assertThat(job.awaitFailure())
          .contains("public.t", "schema.change.behavior", "lenient or evolve");
      assertThat(pipeline.recording.withoutMarks()).noneMatch(DataChangeEvent.class::isInstance);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Tag("not-YAML-3.5.0") // That release has no schema changes.
  void aColumnThatIsDroppedAfterACheckpointInTheSnapshotShiftsNoOther(boolean inTable)
      throws Exception {
    new DroppedInSnapshot(rig, inTable).assertRight();
  }

  @Test
  @Tag("not-YAML-3.5.0")
  void theStopAtANullEndsWithOneOptionAndTheLastCheckpoint() throws Exception {
    new DroppedNotNull(rig).follow("ALTER TABLE t ALTER phone DROP NOT NULL");
  }

  @Test
  void aJobWithACorrectedColumnCannotBeSwitchedOffAndOneWithoutCan() throws Exception {
    rig.create(
        "off",
        TABLE
            + "; CREATE TABLE plain (id int PRIMARY KEY); "
            + INSERT.formatted(1)
            + "; INSERT INTO plain VALUES (1)");
    Pipeline corrected = rig.pipeline(true).slot("corrected");
    Pipeline plain =
        rig.pipeline(true).slot("plain").set("tables", "off.public.plain,off.public.zz_mark");
    Judge judge = new Judge(rig.server, plain.recording);
    String ofCorrected =
        new Judge(rig.server, corrected.recording)
            .savepointAfter(rig, corrected.start(), "SELECT 1");
    String ofPlain = judge.savepointAfter(rig, plain.start(), "SELECT 1");

    try (Cluster.Job job = corrected.set("schema-cache.enabled", "false").submit(ofCorrected)) {
      assertThat(job.awaitFailure())
          .contains("schema-cache.enabled", "public.t", "[amount, at, twice]");
    }
    postgres.execute("DROP TABLE t; INSERT INTO plain VALUES (2)");
    judge.assertRightIn(rig, plain.set("schema-cache.enabled", "false").restore(ofPlain));
  }

  @Test
  void ourOwnSavepointKeepsItsDeclarationThoughTheTableHasChanged() throws Exception {
    rig.create("own", TABLE);
    Pipeline pipeline = rig.pipeline(true).slot("job").behavior("ignore");
    Judge judge = new Judge(rig.server, pipeline.recording);
    String savepoint =
        judge.savepointAfter(
            rig,
            pipeline.start(),
            INSERT.formatted(1) + "; ALTER TABLE t ALTER last TYPE bigint; " + INSERT.formatted(2));

    postgres.execute(INSERT.formatted(3));
    judge.assertRightIn(rig, pipeline.restore(savepoint), "twice");
  }

  @Test
  @Tag("not-YAML-3.5.0") // That release's Kafka sink takes no array.
  void theShopReachesKafkaWithATransform() throws Exception {
    SqlCase shop =
        SqlCase.of("shop", Project.read("tests/src/test/resources/postgres-cases/shop.sql"));
    rig.create("shop", shop.setUp());
    try (KafkaServer kafka = new KafkaServer()) {
      List<Path> jars =
          new ArrayList<>(Distribution.configured().release().resolve("json").subList(0, 1));
      jars.addAll(List.of(Distribution.connectorOf("postgres"), Distribution.connectorOf("kafka")));
      Pipeline pipeline = rig.pipeline(true).jars(jars.toArray(Path[]::new));
      jars.add(Project.jar("postgres-adapter", "-shaded"));
      pipeline
          .lib(jars.toArray(Path[]::new))
          .edit(
              "type: recording\n  into: " + pipeline.recording.name(),
              "type: kafka\n  topic: shop\n  properties.bootstrap.servers: " + kafka.address)
          .edit(
              "\npipeline:\n",
              "\ntransform:\n  - source-table: public.products\n    projection: \\*\n    filter: id > 0\n\npipeline:\n  local-time-zone: UTC\n");
      try (Cluster.Job job = pipeline.submit(null)) {
        job.await(
            "a change from the log",
            () -> {
              job.awaitRunning();
              job.checkpoint();
              postgres.execute("UPDATE products SET price = 1299.501 WHERE id = 2");
              return kafka.stored("shop").contains("\"op\":\"u\"");
            });
      }
      assertThat(kafka.stored("shop"))
          .contains(
              "\"email\":\"a@example.org\",\"tags\":[\"vip\",\"new\"],\"prefs\":\"{\\\"n\\\": 1, \\\"lang\\\": \\\"de\\\"}\",\"active\":true,\"created_at\":\"2026-03-01 10:11:12.123456\"}",
              "{\"id\":1,\"customer_id\":1,\"status\":\"new\",\"total\":19.99,\"note\":\"hi\",\"placed_at\":\"2026-03-01 10:11:12.123456Z\"}",
              "\"placed_at\":\"2026-07-01 21:30:00Z\"",
              "{\"id\":3,\"name\":\"pin\",\"price\":\"0.125\",\"sizes\":[],\"description\":\"x\"}",
              "\"after\":{\"id\":2,\"name\":\"tv\",\"price\":\"1299.501\",\"sizes\":null,\"description\":null}");
    }
  }

  /** From stock, or from the built checkout of a release that {@code -Dcases.release} names. */
  private String oldSavepoint(Pipeline pipeline, Judge judge) throws Exception {
    String release = System.getProperty("cases.release");
    Path connector = Distribution.connectorOf("postgres");
    if (release != null) {
      pipeline
          .cached(true)
          .lib(Project.jarIn(Path.of(release), "postgres-adapter", "-shaded"), connector);
    }
    String savepoint = judge.savepointAfter(rig, pipeline.start(), "SELECT 1");
    assertThat(pipeline.recording.withoutMarks())
        .singleElement()
        .asString()
        .contains("WITH TIME ZONE", "DECIMAL(38, 0)");
    pipeline.cached(true).connector(connector);
    return savepoint;
  }
}
