package io.schemacache.mysql;

import io.schemacache.testkit.MigrationSoak;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.Soak;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The soak test through the CLI and the official connector, on a server without GTIDs. */
class YamlSoakIT {
  @Test
  void writersAndRestoresLeaveTheSinkEqualToTheDatabase() throws Exception {
    Rig rig = new Rig(Shared.mysql());
    Soak.run(
        rig.server,
        true,
        (soak, checkpoint) -> rig.pipeline(soak.cached()).of(soak).submit(checkpoint));
  }

  @ParameterizedTest
  @ValueSource(strings = {"lenient", "evolve"})
  void migrationsAndRereadsBetweenFailuresLeaveTheSinkEqualToTheDatabase(String behavior)
      throws Exception {
    MigrationSoak.run(new Rig(Shared.mysql()), behavior, pipeline -> pipeline);
  }
}
