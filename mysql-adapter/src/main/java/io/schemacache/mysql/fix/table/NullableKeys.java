package io.schemacache.mysql.fix.table;

import io.debezium.jdbc.JdbcConnection;
import io.debezium.relational.Column;
import io.debezium.relational.Table;
import io.debezium.relational.TableEditor;
import io.debezium.relational.TableId;
import io.debezium.relational.history.TableChanges;
import io.debezium.relational.history.TableChanges.TableChange;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.cdc.connectors.mysql.debezium.DebeziumUtils;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;
import org.apache.flink.cdc.connectors.mysql.source.utils.ChunkUtils;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.util.function.FunctionWithException;

/**
 * Debezium takes a UNIQUE key for the primary one if a table has none, and makes its columns NOT
 * NULL. So on every release a NULL there becomes 0, and rows overwrite each other. Such a key stays
 * as long as it holds no NULL. Thread-safe.
 */
public final class NullableKeys {
  private final MySqlSourceConfig config;

  /** For each database that has been asked, the nullable columns of its tables' UNIQUE keys. */
  private final Map<String, Map<String, Set<String>>> nullable = new HashMap<>();

  private final Map<List<String>, Boolean> holdingNull = new HashMap<>();

  public NullableKeys(MySqlSourceConfig config) {
    this.config = config;
  }

  /** Returns a table's key, or none if it holds a NULL. */
  public List<String> keyOf(TableId table, List<String> debeziums) {
    return debeziums.stream().anyMatch(column -> holdsNull(table, column))
        ? Collections.emptyList()
        : debeziums;
  }

  /** Whether a column is a part of a UNIQUE key, and some row has NULL there. */
  synchronized boolean holdsNull(TableId table, String column) {
    return isNullable(table, column)
        && holdingNull.computeIfAbsent(
            Arrays.asList(table.toString(), column),
            key ->
                ask(
                    server ->
                        server.queryAndMap(
                            "SELECT 1 FROM "
                                + table.toQuotedString('`')
                                + " WHERE `"
                                + column.replace("`", "``")
                                + "` IS NULL LIMIT 1",
                            ResultSet::next)));
  }

  /** Returns the tables of a split, with their true keys and nullable columns. */
  public Map<TableId, TableChange> amend(Map<TableId, TableChange> tables) {
    Map<TableId, TableChange> amended = new HashMap<>(tables);
    amended.replaceAll(
        (id, change) ->
            change.getTable() == null
                    || change.getTable().primaryKeyColumnNames().stream()
                        .noneMatch(column -> isNullable(id, column))
                ? change
                : new TableChanges().create(amend(change.getTable())).iterator().next());
    return amended;
  }

  private Table amend(Table table) {
    TableEditor editor = table.edit();
    for (Column column : table.primaryKeyColumns()) {
      if (isNullable(table.id(), column.name())) {
        editor.updateColumn(column.edit().optional(true).create());
      }
    }
    List<String> key = keyOf(table.id(), table.primaryKeyColumnNames());
    if (key.isEmpty()) {
      // The enumerator cuts the table by the key that Debezium has found.
      config
          .getChunkKeyColumns()
          .put(
              new ObjectPath(table.id().catalog(), table.id().table()),
              ChunkUtils.getChunkKeyColumn(table, config.getChunkKeyColumns()).name());
    }
    return editor.setPrimaryKeyNames(key).create();
  }

  private synchronized boolean isNullable(TableId table, String column) {
    return nullable
        .computeIfAbsent(table.catalog(), this::nullableIn)
        .getOrDefault(table.table(), Collections.emptySet())
        .contains(column);
  }

  private Map<String, Set<String>> nullableIn(String database) {
    return ask(
        server ->
            server.prepareQueryAndMap(
                "SELECT table_name, column_name FROM information_schema.statistics WHERE table_schema = ? AND non_unique = 0 AND nullable = 'YES' AND column_name IS NOT NULL",
                query -> query.setString(1, database),
                rows -> {
                  Map<String, Set<String>> columns = new HashMap<>();
                  while (rows.next()) {
                    columns
                        .computeIfAbsent(
                            rows.getString(1),
                            table -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER))
                        .add(rows.getString(2));
                  }
                  return columns;
                }));
  }

  private <T> T ask(FunctionWithException<JdbcConnection, T, SQLException> question) {
    try (JdbcConnection server = DebeziumUtils.createMySqlConnection(config)) {
      return question.apply(server);
    } catch (SQLException e) {
      throw new IllegalStateException("Schema Cache could not read the tables' UNIQUE keys", e);
    }
  }
}
