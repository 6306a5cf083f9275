package io.schemacache.postgres;

import io.schemacache.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test class a {@link PostgresRig}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnPostgres {
  PostgresRig rig;
  PostgresServer postgres;

  String[] serverOptions() {
    return new String[0];
  }

  @BeforeAll
  void startServers(@TempDir Path folder) throws Exception {
    rig = new PostgresRig(folder, serverOptions());
    postgres = rig.postgres;
  }

  @AfterAll
  void stopServers() throws IOException {
    if (rig != null) {
      rig.close();
    }
  }
}
