package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A pipeline is stopped in its snapshot, a column in the middle of its table is dropped, and the
 * pipeline is restored.
 *
 * @param inTable whether chunks of the table are left, or only the log
 */
public record DroppedInSnapshot(Rig rig, boolean inTable) {
  private static final int ROWS = 80;

  public void assertRight() throws Exception {
    rig.create("dropped" + inTable, "SELECT 1");
    String table = rig.server.schemaOf(rig.server.database()) + ".t";
    rig.server.execute(
        "CREATE TABLE %s (id INT PRIMARY KEY, gone INT, kept INT)%s; %s"
            .formatted(
                table,
                rig.server.wholeRows("t"),
                LostRows.insert(table, 1, ROWS, id -> id + ", 7, " + id)));
    // At this parallelism, the log waits for a checkpoint.
    Pipeline pipeline =
        rig.pipeline(true)
            .evolving()
            .parallelism(2)
            .set("scan.incremental.snapshot.chunk.size", inTable ? "2" : "100");
    if (rig.server.type().equals("postgres") && Release.atLeast("3.6")) {
      pipeline.set("schema-change.enabled", "true");
    }
    String savepoint;
    try (Cluster.Job job = pipeline.submit(null)) {
      pipeline.awaitChanges(job, inTable ? 2 : ROWS + 1);
      savepoint = job.stopWithSavepoint(rig.folder);
    }
    assertThat(pipeline.recording.changes().size() < ROWS).as("chunks are left").isEqualTo(inTable);
    rig.server.execute(
        "ALTER TABLE %s DROP COLUMN gone; INSERT INTO %<s VALUES (100, 100)".formatted(table));

    // Postgres's pipeline has no backfill.
    new Judge(rig.server, pipeline.recording)
        .forgivingRepeats(true)
        .assertRightIn(rig, pipeline.restore(savepoint));
  }
}
