package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Advice;
import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.Judge;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Rereads;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class RereadOnMySqlIT extends Rereads {
  @Override
  protected Rig newRig() throws Exception {
    return new Rig(Shared.mysql(MySqlServer.gtids()));
  }

  @Test
  void aFileThatIsLoadedAsAStatementStopsTheJobUntilItsTableIsReadAgain() throws Exception {
    rig.create(
        "loaded", "CREATE TABLE loaded.t (id INT PRIMARY KEY); SET GLOBAL local_infile = ON");
    Pipeline pipeline = rig.pipeline(true).evolving();
    Judge judge = new Judge(rig.server, pipeline.recording);
    String savepoint =
        judge.savepointAfter(rig, pipeline.start(), "INSERT INTO loaded.t VALUES (1)");
    try (Connection connection =
            DriverManager.getConnection(
                "jdbc:mysql://127.0.0.1:"
                    + rig.server.port()
                    + "/loaded?allowLoadLocalInfile=true&allowPublicKeyRetrieval=true",
                "root",
                "");
        Statement sql = connection.createStatement()) {
      sql.execute("SET binlog_format = STATEMENT");
      sql.execute(
          "LOAD DATA LOCAL INFILE '"
              + Files.writeString(rig.folder.resolve("rows"), "2\n3\n")
              + "' INTO TABLE t");
    }
    String stop;
    try (Cluster.Job job = pipeline.submit(savepoint)) {
      stop = job.awaitFailure();
    }
    assertThat(stop).contains("loaded.t", "binlog_format");
    judge.assertRightIn(rig, new Advice(stop).follow(rig, pipeline).restore(savepoint));
  }
}
