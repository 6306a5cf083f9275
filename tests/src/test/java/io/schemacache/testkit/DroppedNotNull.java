package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

/** A pipeline with no schema changes meets a NULL, stops, and goes on as its message says. */
public record DroppedNotNull(Rig rig) {
  /** Takes the statement that lets {@code t.phone} of the database {@code optional} be NULL. */
  public void follow(String alteration) throws Exception {
    rig.create("optional", "SELECT 1");
    String table = rig.server.schemaOf("optional") + ".t";
    rig.server.execute(
        "CREATE TABLE %s (id INT PRIMARY KEY, phone VARCHAR(9) NOT NULL)%s; INSERT INTO %1$s VALUES (1, 'one')"
            .formatted(table, rig.server.wholeRows("t")));
    Pipeline pipeline = rig.pipeline(true).set("schema-change.enabled", "false");
    Judge judge = new Judge(rig.server, pipeline.recording);
    String checkpoint =
        judge.savepointAfter(
            rig, pipeline.start(), alteration + "; INSERT INTO " + table + " VALUES (2, 'two')");
    rig.server.execute("INSERT INTO " + table + " VALUES (3, NULL)");

    try (Cluster.Job job = pipeline.submit(checkpoint)) {
      assertThat(job.awaitFailure())
          .contains(
              "Column phone",
              "Set schema-change.enabled to true, and go on from the last checkpoint")
          .doesNotContain("snapshot");
    }

    new Judge(rig.server, pipeline.recording)
        .assertRightIn(rig, pipeline.set("schema-change.enabled", "true").restore(checkpoint));
  }
}
