package io.schemacache.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.Rig;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** What has reached a sink's server, as a table that keeps rows by key would hold it. */
interface SinkRows {
  ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  /** A row that was written, or deleted. */
  record Change(String table, JsonNode row, boolean deletes) {}

  /** Returns the lines under {@code sink}, with stock's type first. */
  List<String> options();

  List<Change> changes() throws IOException;

  /** Waits until all that the database has had so far is here. */
  default void sync(Rig rig, Cluster.Job job) throws Exception {
    String marks = rig.server.schemaOf(rig.server.database()) + ".zz_mark";
    int mark = Integer.parseInt(rig.server.query("SELECT n FROM " + marks).get(0));
    job.awaitRunning();
    job.await(
        "a later mark",
        () -> {
          rig.server.tick("UPDATE " + marks + " SET n = n + 1");
          List<Change> changes = changes();
          return changes.stream()
              .anyMatch(
                  change ->
                      change.table().equals("zz_mark") && change.row().get("n").asInt() > mark + 1);
        });
    // The mark has overtaken the rows of other subtasks and tables, which a checkpoint flushes.
    job.checkpoint();
  }

  /** Takes what follows a case's {@code @expect}. */
  default void assertHolds(Rig rig, String expectation) throws Exception {
    String[] words = expectation.split(":? ", 3);
    List<String> columns = List.of(words[1].split(",", -1));
    Map<String, List<String>> held = new HashMap<>();
    for (Change change : changes()) {
      if (change.table().equals(words[0])) {
        List<String> cells =
            columns.stream().map(column -> plain(change.row().path(column).asText(null))).toList();
        held.compute(cells.get(0), (key, old) -> change.deletes() ? null : cells);
      }
    }
    List<List<String>> selected = new ArrayList<>();
    try (Connection connection = rig.server.connect();
        Statement sql = connection.createStatement()) {
      sql.execute(rig.server.type().equals("mysql") ? "USE " + rig.server.database() : "SELECT 1");
      for (ResultSet found = sql.executeQuery(words[2]); found.next(); ) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= columns.size(); i++) {
          cells.add(plain(found.getString(i)));
        }
        selected.add(cells);
      }
    }
    assertThat(held.values())
        .as(words[0])
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(selected);
  }

  private static String plain(String cell) {
    return cell != null && cell.matches("-?[0-9.]+(E.[0-9]+)?")
        ? new BigDecimal(cell).stripTrailingZeros().toPlainString()
        : cell;
  }
}
