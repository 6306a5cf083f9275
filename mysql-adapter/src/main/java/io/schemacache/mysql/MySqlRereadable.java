package io.schemacache.mysql;

import static java.util.Objects.requireNonNull;

import io.debezium.connector.mysql.MySqlConnection;
import io.debezium.connector.mysql.MySqlPartition;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reread.Rereadable;
import io.schemacache.internal.reread.SnapshotState;
import io.schemacache.mysql.fix.table.NullableKeys;
import io.schemacache.mysql.fix.table.StockColumns;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.connectors.mysql.debezium.DebeziumUtils;
import org.apache.flink.cdc.connectors.mysql.schema.MySqlSchema;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.assigners.AssignerStatus;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.ChunkSplitterState;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.HybridPendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.SnapshotPendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.utils.ChunkUtils;
import org.apache.flink.table.api.ValidationException;

/** The tables and the state of MySQL's pipeline source. */
final class MySqlRereadable implements Rereadable {
  private final MySqlSourceConfig config;

  private MySqlRereadable(MySqlSourceConfig config) {
    this.config = config;
  }

  /** Takes a {@code MySqlSource}. */
  static Rereadable of(Object source) {
    return new MySqlRereadable(((MySqlSource<?>) source).getConfigFactory().createConfig(0));
  }

  @Override
  public List<TableId> captured() throws SQLException {
    try (JdbcConnection server = DebeziumUtils.createMySqlConnection(config)) {
      return DebeziumUtils.discoverCapturedTables(server, config);
    } catch (IllegalArgumentException none) {
      return Collections.emptyList();
    }
  }

  @Override
  public Table describe(TableId table) throws SQLException {
    try (MySqlConnection server = DebeziumUtils.createMySqlConnection(config);
        MySqlSchema schemas = new MySqlSchema(config, server.isTableIdCaseSensitive())) {
      return schemas
          .getTableSchema(
              new MySqlPartition(config.getMySqlConnectorConfig().getLogicalName()), server, table)
          .getTable();
    }
  }

  @Override
  public List<String> keyOf(Table table) {
    return new NullableKeys(config).keyOf(table.id(), table.primaryKeyColumnNames());
  }

  @Override
  public boolean canSplit(Table table) {
    try {
      return ChunkUtils.getChunkKeyColumn(table, config.getChunkKeyColumns()) != null;
    } catch (ValidationException e) {
      return false;
    }
  }

  @Override
  public boolean beginsWithSnapshot() {
    return !config.getStartupOptions().isStreamOnly();
  }

  @Override
  public Object emptyState() throws ReflectiveOperationException, SQLException {
    try (MySqlConnection server = DebeziumUtils.createMySqlConnection(config)) {
      return new HybridPendingSplitsState(
          SnapshotState.empty(
              SnapshotPendingSplitsState.class,
              ChunkSplitterState.NO_SPLITTING_TABLE_STATE,
              AssignerStatus.INITIAL_ASSIGNING_FINISHED,
              server.isTableIdCaseSensitive()),
          true);
    }
  }

  @Override
  public SourceSplit emptyLogSplit() {
    return new MySqlBinlogSplit(
        "",
        BinlogOffset.ofEarliest(),
        BinlogOffset.ofNonStopping(),
        new ArrayList<>(),
        new HashMap<>(),
        0);
  }

  @Override
  public boolean startsLogWithChunksTables() {
    return false;
  }

  /** The chunks' watermarks say all. */
  @Override
  public String logPosition() {
    return "";
  }

  @Override
  public CreateTableEvent declareToday(Object reader, TableId table)
      throws ReflectiveOperationException, SQLException {
    Object emitter = Fields.read(reader, "recordEmitter", Object.class);
    try (JdbcConnection server = DebeziumUtils.createMySqlConnection(config)) {
      return new CreateTableEvent(
          nameInOptions(table),
          (Schema)
              requireNonNull(
                  Forwarding.invoke(
                      Fields.method(
                          emitter.getClass(), "getSchema", JdbcConnection.class, TableId.class),
                      emitter,
                      server,
                      new TableId(databaseOf(table), null, table.table()))));
    }
  }

  @Override
  public List<Column> columnsOf(Table table) throws ReflectiveOperationException {
    return new StockColumns(config).of(table);
  }

  @Override
  public org.apache.flink.cdc.common.event.TableId nameInOptions(TableId table) {
    return org.apache.flink.cdc.common.event.TableId.tableId(databaseOf(table), table.table());
  }

  private static String databaseOf(TableId table) {
    return table.catalog() != null ? table.catalog() : table.schema();
  }
}
