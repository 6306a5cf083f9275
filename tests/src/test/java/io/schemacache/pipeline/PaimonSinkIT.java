package io.schemacache.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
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
            SinkJars.pipeline(
                    rig,
                    cached,
                    cached,
                    List.of(
                        "type: paimon",
                        "catalog.properties.metastore: filesystem",
                        "catalog.properties.warehouse: " + warehouse))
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
        SinkJars.call(
            loader.loadClass("org.apache.paimon.table.FileStoreTableFactory"),
            "create",
            SinkJars.call(loader.loadClass("org.apache.paimon.fs.local.LocalFileIO"), "create"),
            path);
    Object reads = SinkJars.call(table, "newReadBuilder");
    Object reader =
        SinkJars.call(
            SinkJars.call(reads, "newRead"),
            "createReader",
            SinkJars.call(SinkJars.call(reads, "newScan"), "plan"));
    try (AutoCloseable found = (AutoCloseable) SinkJars.call(reader, "toCloseableIterator")) {
      for (Iterator<?> each = (Iterator<?>) found; each.hasNext(); ) {
        Object row = each.next();
        rows.add(
            SinkJars.call(row, "getInt", 0)
                + " "
                + SinkJars.call(row, "getInt", 1)
                + " "
                + SinkJars.call(row, "getTimestamp", 2, 6));
      }
    }
    return rows;
  }
}
