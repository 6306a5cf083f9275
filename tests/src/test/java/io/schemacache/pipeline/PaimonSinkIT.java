package io.schemacache.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.Foreign;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.Trap;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The official sink for Paimon, with a real warehouse. */
class PaimonSinkIT {
  @TempDir Path warehouse;

  @Test
  void aJobMovesFromUsToStockAndBackAndKeepsASkippedTime() throws Exception {
    Rig rig = new Rig(Shared.mysql());
    rig.create(
        "lake",
        "CREATE TABLE lake.t (id INT PRIMARY KEY, n INT, noted DATETIME(6)); INSERT INTO lake.t VALUES (1, 0, '2024-03-10 02:30:00')");
    ClassLoader loader = SinkJars.loaderOf("paimon");
    TimeZone zone = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      String savepoint = null;
      for (int round = 1; round <= 3; round++) {
        boolean cached = round != 2;
        Pipeline pipeline =
            SinkJars.pipeline(rig, cached, cached, options())
                .edit(
                    "\npipeline:\n",
                    "\ntransform:\n  - source-table: lake.t\n    projection: id, n + 1 AS later, noted\n\npipeline:\n")
                .flink(Map.of("execution.checkpointing.interval", "500 ms"));
        try (Cluster.Job job = pipeline.submit(savepoint)) {
          rig.server.execute("UPDATE lake.t SET n = " + round);
          String start = "1 " + (round + 1) + " ";
          job.await("the row", () -> rows(loader).stream().anyMatch(row -> row.startsWith(start)));
          assertThat(rows(loader))
              .containsExactly(start + (cached ? "2024-03-10T02:30" : "2024-03-10T03:30"));
          savepoint = job.stopWithSavepoint(rig.folder);
        }
      }
    } finally {
      TimeZone.setDefault(zone);
    }
  }

  @Test
  void aFailureInTheMiddleOfAWriteLosesNothing() throws Exception {
    Rig rig = new Rig(Shared.mysql());
    rig.create(
        "lake",
        "CREATE TABLE lake.t (id INT PRIMARY KEY, n INT, noted DATETIME(6)); INSERT INTO lake.t WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 300) SELECT n, 0, '2024-01-02 03:04:05' FROM s");
    ClassLoader loader = SinkJars.loaderOf("paimon");
    try (Cluster.Job job = SinkJars.trapped(rig, options()).submit(null)) {
      job.await("the snapshot", () -> rows(loader).size() == 300);
      LongSupplier written = job.recordsInto("Sink Writer: .*");
      long before = written.getAsLong();
      Trap.at(150, () -> written.getAsLong() >= before + 149);
      rig.server.execute("UPDATE lake.t SET n = 1");
      job.await("the last row", () -> rows(loader).contains("300 1 2024-01-02T03:04:05"));
    }
    assertThat(Trap.hasSprung(150)).isTrue();
    assertThat(rows(loader))
        .containsExactlyInAnyOrderElementsOf(
            rig.server.query(
                "SELECT CONCAT(id, ' ', n, ' ', REPLACE(CAST(noted AS DATETIME), ' ', 'T')) FROM lake.t"));
  }

  private List<String> options() {
    return List.of(
        "type: paimon",
        "catalog.properties.metastore: filesystem",
        "catalog.properties.warehouse: " + warehouse);
  }

  private List<String> rows(ClassLoader loader) throws Exception {
    List<String> rows = new ArrayList<>();
    Path folder = warehouse.resolve("lake.db/t");
    if (!Files.exists(folder.resolve("snapshot/snapshot-1"))) {
      return rows;
    }
    Object path =
        loader
            .loadClass("org.apache.paimon.fs.Path")
            .getConstructor(String.class)
            .newInstance(folder.toString());
    Object table =
        Foreign.call(
            loader.loadClass("org.apache.paimon.table.FileStoreTableFactory"),
            "create",
            Foreign.call(loader.loadClass("org.apache.paimon.fs.local.LocalFileIO"), "create"),
            path);
    Object reads = Foreign.call(table, "newReadBuilder");
    Object reader =
        Foreign.call(
            Foreign.call(reads, "newRead"),
            "createReader",
            Foreign.call(Foreign.call(reads, "newScan"), "plan"));
    try (AutoCloseable found = (AutoCloseable) Foreign.call(reader, "toCloseableIterator")) {
      for (Iterator<?> each = (Iterator<?>) found; each.hasNext(); ) {
        Object row = each.next();
        rows.add(
            Foreign.call(row, "getInt", 0)
                + " "
                + Foreign.call(row, "getInt", 1)
                + " "
                + Foreign.call(row, "getTimestamp", 2, 6));
      }
    }
    return rows;
  }
}
