package io.schemacache.postgres;

import io.schemacache.testkit.Soak;
import org.junit.jupiter.api.Test;

/**
 * The soak test, by this suite's route. A YAML source skips the backfill, and a Java one does not.
 */
class PostgresSoakIT extends OnPostgres {
  @Test
  void writersAndRestoresLeaveTheSinkEqualToTheDatabase() throws Exception {
    Soak.run(
        Soak.onPostgres(postgres),
        rig.folder,
        (soak, checkpoint) ->
            rig.pipeline(soak.cached(), "soak")
                .set("scan.incremental.snapshot.chunk.size", Integer.toString(Soak.CHUNK_SIZE))
                .set(
                    "scan.incremental.snapshot.backfill.skip",
                    Boolean.toString(PostgresRig.ROUTE != PostgresRig.Route.JAVA))
                .set("debezium.slot.retry.delay.ms", "200")
                .set("debezium.slot.max.retries", "100")
                .of(soak)
                .submit(checkpoint));
  }
}
