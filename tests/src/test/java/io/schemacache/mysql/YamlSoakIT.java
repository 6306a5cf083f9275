package io.schemacache.mysql;

import io.schemacache.testkit.Soak;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The soak test through the CLI and the official connector, on a server without GTIDs. */
class YamlSoakIT {
  @Test
  void writersAndRestoresLeaveTheSinkEqualToTheDatabase(@TempDir Path folder) throws Exception {
    try (YamlRig rig = new YamlRig(folder)) {
      Soak.run(
          Soak.onMySql(rig.mysql),
          folder,
          (soak, checkpoint) -> {
            YamlRig.Pipeline pipeline =
                rig.pipeline(soak.cached() ? "mysql-cached" : "mysql", soak.schema()).of(soak);
            return checkpoint == null
                ? pipeline.start()
                : pipeline.start("--from-savepoint", checkpoint);
          });
    }
  }
}
