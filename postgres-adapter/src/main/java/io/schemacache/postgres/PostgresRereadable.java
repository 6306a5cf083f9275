package io.schemacache.postgres;

import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables;
import io.schemacache.internal.output.event.ForwardingDeserializer;
import io.schemacache.internal.output.event.delegate.DelegateAccess;
import io.schemacache.internal.reflect.DeserializerAccess;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reread.Rereadable;
import io.schemacache.internal.reread.SnapshotState;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.postgres.fix.position.Progress;
import io.schemacache.postgres.fix.table.ServerCheck;
import io.schemacache.postgres.fix.value.StockTypes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.connectors.base.source.assigner.AssignerStatus;
import org.apache.flink.cdc.connectors.base.source.assigner.state.ChunkSplitterState;
import org.apache.flink.cdc.connectors.base.source.assigner.state.HybridPendingSplitsState;
import org.apache.flink.cdc.connectors.base.source.assigner.state.SnapshotPendingSplitsState;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.offset.PostgresOffset;
import org.apache.flink.cdc.connectors.postgres.source.utils.ChunkUtils;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.table.api.ValidationException;
import org.apache.kafka.connect.source.SourceRecord;

/** The tables and the state of Postgres's pipeline source. */
final class PostgresRereadable implements Rereadable {
  private final PostgresDialect dialect;
  private final PostgresSourceConfig config;

  private PostgresRereadable(PostgresDialect dialect, PostgresSourceConfig config) {
    this.dialect = dialect;
    this.config = config;
  }

  /** Takes a {@code PostgresIncrementalSource}. */
  static Rereadable of(Object source) throws ReflectiveOperationException {
    PostgresDialect dialect = Fields.read(source, "dataSourceDialect", PostgresDialect.class);
    return new PostgresRereadable(
        dialect, Fields.read(dialect, "sourceConfig", PostgresSourceConfig.class));
  }

  @Override
  public List<TableId> captured() {
    // At submission the dialect is stock's, which lists no partitioned table.
    return ServerCheck.forSnapshot(
        dialect, config, CacheOptions.DEFAULTS, dialect.discoverDataCollections(config));
  }

  @Override
  public Table describe(TableId id) throws SQLException {
    try (PostgresConnection database = dialect.openJdbcConnection()) {
      return read(database, id);
    }
  }

  private Table read(PostgresConnection database, TableId id) throws SQLException {
    Tables tables = new Tables();
    database.readSchema(
        tables, config.getDatabaseList().get(0), id.schema(), id::equals, null, false);
    Table table = tables.forTable(id);
    if (table == null) {
      throw new SQLException("Table " + id + " has been dropped");
    }
    return table;
  }

  @Override
  public boolean canSplit(Table table) {
    try {
      return ChunkUtils.getSplitColumn(table, config.getChunkKeyColumn()) != null;
    } catch (ValidationException e) {
      return false;
    }
  }

  @Override
  public boolean beginsWithSnapshot() {
    return !config.getStartupOptions().isStreamOnly();
  }

  @Override
  public Object emptyState() throws ReflectiveOperationException {
    return new HybridPendingSplitsState(
        SnapshotState.empty(
            SnapshotPendingSplitsState.class,
            ChunkSplitterState.NO_SPLITTING_TABLE_STATE,
            AssignerStatus.INITIAL_ASSIGNING_FINISHED,
            true),
        true);
  }

  @Override
  public SourceSplit emptyLogSplit() {
    return new StreamSplit(
        "",
        PostgresOffset.INITIAL_OFFSET,
        PostgresOffset.NO_STOPPING_OFFSET,
        new ArrayList<>(),
        new HashMap<>(),
        0);
  }

  /**
   * The log has no DDL, so a change between a table's chunks and the log's start would never be
   * announced.
   */
  @Override
  public boolean startsLogWithChunksTables() {
    return true;
  }

  @Override
  public String logPosition() {
    return Progress.note(dialect.displayCurrentOffset(config).getOffset());
  }

  @Override
  public CreateTableEvent declareToday(Object reader, TableId table)
      throws ReflectiveOperationException, SQLException {
    Object deserializer =
        ForwardingDeserializer.behind(
            (DebeziumEventDeserializationSchema) new DeserializerAccess(reader).deserializer());
    // Only the deserializer knows whether this release puts the database into a table's name.
    SourceRecord named = new SourceRecord(null, null, "server." + table, null, null);
    try (PostgresConnection database = dialect.openJdbcConnection()) {
      return new CreateTableEvent(
          DelegateAccess.tableId((DebeziumEventDeserializationSchema) deserializer, named),
          new StockTypes(config).declare(read(database, table), database.getTypeRegistry()));
    }
  }

  @Override
  public List<Column> columnsOf(Table table) throws ReflectiveOperationException {
    try (PostgresConnection database = dialect.openJdbcConnection()) {
      return new StockTypes(config).declare(table, database.getTypeRegistry()).getColumns();
    }
  }

  @Override
  public org.apache.flink.cdc.common.event.TableId nameInOptions(TableId table) {
    return org.apache.flink.cdc.common.event.TableId.tableId(
        config.getDatabaseList().get(0), table.schema(), table.table());
  }
}
