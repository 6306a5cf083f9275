package io.schemacache.testkit;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Compares what a keyed sink holds with {@code SELECT}. The first table has a row with id 0. */
public record Oracle(DatabaseServer server, String schema, List<String> tables) {
  /** Waits until the sink has all that was committed so far. */
  public void awaitCaughtUp(Cluster.Job job, KeyedRows rows) throws Exception {
    // The first mark to arrive may be one from the snapshot's time, before a hook's writes.
    awaitMark(job, rows);
    awaitMark(job, rows);
  }

  private void awaitMark(Cluster.Job job, KeyedRows rows) throws Exception {
    String marks = schema + "." + tables.get(0);
    int mark = Integer.parseInt(server.query("SELECT v FROM " + marks + " WHERE id = 0").get(0));
    job.await(
        "the job to catch up",
        () -> {
          if (rows.mark() > mark) {
            return true;
          }
          server.tick("UPDATE " + marks + " SET v = v + 1 WHERE id = 0");
          return false;
        });
  }

  /** Returns the rows that the sink lacks, has with another value, or should not have. */
  public Set<String> wrongRows(KeyedRows rows) throws SQLException {
    Map<String, Integer> held = rows.values();
    Set<String> wrong = new TreeSet<>();
    for (String table : tables) {
      for (String row :
          server.query(
              "SELECT concat(id, ' ', v) FROM %s.%s WHERE id <> 0".formatted(schema, table))) {
        String[] idAndValue = row.split(" ", 2);
        String key = table + ":" + idAndValue[0];
        if (!Integer.valueOf(idAndValue[1]).equals(held.remove(key))) {
          wrong.add(key);
        }
      }
    }
    wrong.addAll(held.keySet());
    return wrong;
  }
}
