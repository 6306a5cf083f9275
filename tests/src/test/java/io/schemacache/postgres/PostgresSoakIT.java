package io.schemacache.postgres;

import io.schemacache.testkit.MigrationSoak;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Soak;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @ValueSource(strings = {"lenient", "evolve"})
  @Tag("not-JAVA")
  @Tag("not-FACTORY")
  void migrationsAndRereadsBetweenFailuresLeaveTheSinkEqualToTheDatabase(String behavior)
      throws Exception {
    MigrationSoak.run(
        rig,
        behavior,
        pipeline ->
            pipeline
                .slot("soak")
                .set("debezium.slot.retry.delay.ms", "200")
                .set("debezium.slot.max.retries", "100"));
  }
}
