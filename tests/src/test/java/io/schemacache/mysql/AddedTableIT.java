package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * For an unpacked distribution. On 3.2.0 the stock job fails too: its enumerator asks twice for the
 * binlog split's update.
 */
class AddedTableIT {
  @Test
  void aNewlyAddedTable(@TempDir Path folder) throws Exception {
    Rig rig = new Rig(Shared.mysql(MySqlServer.gtids()));

    rig.server.execute(Sql.database("grown", 10));
    rig.server.execute(
        "CREATE TABLE grown.late LIKE grown.t; INSERT INTO grown.late SELECT * FROM grown.t");
    Map<String, List<String>> events = new HashMap<>();
    for (String type : List.of("mysql", "mysql-cached")) {
      rig.server.execute("UPDATE grown.t SET n = id; UPDATE grown.late SET n = id");
      Pipeline pipeline =
          rig.pipeline(!type.equals("mysql"), "grown")
              .set("tables", "grown.t")
              .set("scan.newly-added-table.enabled", "true");
      String savepoint;
      try (Job job = pipeline.start()) {
        pipeline.awaitChanges(job, 10);
        job.checkpoint();
        rig.server.execute("UPDATE grown.t SET n = 0");
        pipeline.awaitChanges(job, 20);
        savepoint = job.stopWithSavepoint(folder);
      }
      try (Job job = pipeline.set("tables", "grown.t,grown.late").restore(savepoint)) {
        pipeline.awaitChanges(job, 30);
        // The binlog reader is made anew once the added table's snapshot is done.
        rig.server.execute("UPDATE grown.late SET n = 0");
        pipeline.awaitChanges(job, 40);
        long before = job.total("binlog.decodedRowCount");
        rig.server.execute("UPDATE grown.late SET n = -1; UPDATE grown.t SET n = -1");
        pipeline.awaitChanges(job, 60);
        if (!type.equals("mysql")) {
          PlanMetrics.assertServed(job, before + 20);
        }
      }
      events.put(type, Events.describe(pipeline.recording.changes()).stream().sorted().toList());
    }
    assertThat(events.get("mysql-cached")).hasSize(60).isEqualTo(events.get("mysql"));
  }
}
