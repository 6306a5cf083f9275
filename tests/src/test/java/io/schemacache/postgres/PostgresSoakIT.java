package io.schemacache.postgres;

import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Soak;
import org.junit.jupiter.api.Test;

/**
 * The soak test, by this suite's route. A YAML source skips the backfill, and a Java one does not.
 */
class PostgresSoakIT extends OnPostgres {
  @Test
  void writersAndRestoresLeaveTheSinkEqualToTheDatabase() throws Exception {
    Soak.run(
        postgres,
        Rig.ROUTE == Rig.Route.JAVA,
        (soak, checkpoint) ->
            rig.pipeline(soak.cached())
                .slot("soak")
                .set(
                    "scan.incremental.snapshot.backfill.skip",
                    Boolean.toString(Rig.ROUTE != Rig.Route.JAVA))
                .set("debezium.slot.retry.delay.ms", "200")
                .set("debezium.slot.max.retries", "100")
                .of(soak)
                .submit(checkpoint));
  }
}
