package io.schemacache.testkit;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.awaitility.core.ConditionTimeoutException;

/** Each table's COUNT and SUM, as Flink SQL makes them of a job's changes. */
public final class Totals {
  private static final Map<String, Map<String, String>> BY_NAME = new ConcurrentHashMap<>();
  private static final String AGGREGATES = "COUNT(*), SUM(v)";

  private final String name = UUID.randomUUID().toString();

  /** Adds the query to the job that reads these changes. */
  void follow(StreamExecutionEnvironment env, DataStream<Row> changes) {
    String into = name;
    BY_NAME.putIfAbsent(into, new ConcurrentHashMap<>());
    StreamTableEnvironment tables = StreamTableEnvironment.create(env);
    tables.createTemporaryView("changed", tables.fromChangelogStream(changes));
    tables
        .toChangelogStream(
            tables.sqlQuery(
                "SELECT table_name, "
                    + AGGREGATES
                    + " FROM changed WHERE id <> 0 GROUP BY table_name"))
        .filter(
            row -> {
              BY_NAME.get(into).put(row.getFieldAs(0), row.getField(1) + " " + row.getField(2));
              return false;
            });
  }

  /** Names the tables whose totals do not come to the database's, if the job has the query. */
  List<String> differences(Oracle oracle) throws SQLException {
    Map<String, String> held = BY_NAME.get(name);
    if (held == null) {
      return List.of();
    }
    Map<String, String> right = new TreeMap<>();
    for (String table : oracle.tables()) {
      right.put(
          table,
          oracle
              .server()
              .query(
                  "SELECT concat_ws(' ', %s) FROM %s.%s WHERE id <> 0"
                      .formatted(AGGREGATES, oracle.schema(), table))
              .get(0));
    }
    try {
      // The query's tasks may be a moment behind the sink that has caught up.
      Await.until("the totals", Duration.ofSeconds(10), () -> right.equals(held));
      return List.of();
    } catch (ConditionTimeoutException different) {
      return List.of("COUNT and SUM are " + held + " for " + right);
    }
  }
}
