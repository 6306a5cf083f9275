package io.schemacache.mysql.fix.table;

import io.debezium.relational.Tables.ColumnNameFilter;
import io.schemacache.internal.declared.ColumnCorrection;
import io.schemacache.internal.declared.DeclarationRules;
import io.schemacache.internal.declared.PipelineConnector;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.mysql.fix.statement.AddedColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.reader.MySqlRecordEmitter;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** MySQL's pipeline connector declares the columns that the user has excluded, on every release. */
public final class MySqlPipelineConnector implements PipelineConnector {
  private final MySqlSourceConfig config;
  private final NullableKeys keys;

  /** Flink CDC 3.2 declares a SET as an array, though its rows cannot hold one. */
  private final boolean rowsHoldArrays =
      RecordData.class.getResource("binary/BinaryArrayData.class") != null;

  /** Null from 3.5, which declares a split's tables itself. */
  private final @Nullable StockColumns stockColumns;

  /** Takes a {@code MySqlSource}. */
  public MySqlPipelineConnector(Object source) throws ReflectiveOperationException {
    this.config = ((MySqlSource<?>) source).getConfigFactory().createConfig(0);
    this.keys = new NullableKeys(config);
    this.stockColumns =
        Stream.of(MySqlRecordEmitter.class.getMethods())
                .anyMatch(method -> method.getName().equals("applySplit"))
            ? null
            : new StockColumns(config);
  }

  @Override
  public List<ColumnCorrection> of(TableId table, List<Column> columns) {
    ColumnNameFilter wanted = config.getMySqlConnectorConfig().getColumnFilter();
    List<ColumnCorrection> corrections = new ArrayList<>();
    for (Column column : columns) {
      if (!wanted.matches(table.getSchemaName(), null, table.getTableName(), column.getName())) {
        corrections.add(ColumnCorrection.exclude(column.getName()));
      } else if (!rowsHoldArrays && column.getType().is(DataTypeRoot.ARRAY)) {
        corrections.add(
            ColumnCorrection.retype(
                column.getName(), DataTypes.STRING().copy(column.getType().isNullable())));
      } else if (!column.getType().isNullable() && keys.holdsNull(idOf(table), column.getName())) {
        corrections.add(ColumnCorrection.retype(column.getName(), column.getType().nullable()));
      }
    }
    return corrections;
  }

  @Override
  public List<String> keyOf(TableId table, List<String> stocks) {
    return keys.keyOf(idOf(table), stocks);
  }

  @Override
  public boolean recordsShowKey() {
    return !config.getDbzProperties().containsKey("message.key.columns");
  }

  @Override
  public List<SchemaChangeEvent> complete(SourceRecord ddl, List<SchemaChangeEvent> stocks) {
    return AddedColumns.withDefaults(ddl, stocks);
  }

  private static io.debezium.relational.TableId idOf(TableId table) {
    return new io.debezium.relational.TableId(table.getSchemaName(), null, table.getTableName());
  }

  @Override
  public DeclarationRules rules(CacheOptions options) {
    return new DeclarationRules(
        config.isIncludeSchemaChanges(), config.getDbzProperties(), options);
  }

  @Override
  public @Nullable Map<String, String> offsetOf(SourceSplit split) {
    BinlogOffset offset =
        split instanceof MySqlBinlogSplit ? ((MySqlBinlogSplit) split).getStartingOffset() : null;
    return offset == null ? null : offset.getOffset();
  }

  @Override
  public boolean hasChunks(SourceSplit split) {
    return ((MySqlBinlogSplit) split).getTotalFinishedSplitSize() > 0;
  }

  @Override
  public SourceSplit withOffset(SourceSplit split, Map<String, String> offset) {
    MySqlBinlogSplit binlog = (MySqlBinlogSplit) split;
    return new MySqlBinlogSplit(
        binlog.splitId(),
        new BinlogOffset(offset),
        binlog.getEndingOffset(),
        binlog.getFinishedSnapshotSplitInfos(),
        binlog.getTableSchemas(),
        binlog.getTotalFinishedSplitSize(),
        binlog.isSuspended());
  }

  /** Up to 3.4, stock declares each table as it is today, even for rows from before its DDL. */
  @Override
  public Map<TableId, List<Column>> tablesOf(SourceSplit split) {
    Map<TableId, List<Column>> tables = new HashMap<>();
    if (stockColumns != null) {
      ((MySqlSplit) split)
          .getTableSchemas()
          .forEach(
              (id, change) -> {
                if (change.getTable() != null
                    && config
                        .getMySqlConnectorConfig()
                        .getTableFilters()
                        .dataCollectionFilter()
                        .isIncluded(id)) {
                  tables.put(
                      TableId.tableId(id.catalog(), id.table()),
                      stockColumns.of(change.getTable()));
                }
              });
    }
    return tables;
  }
}
