package io.schemacache.postgres.fix.table;

import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.relational.Tables.ColumnNameFilter;
import io.debezium.relational.history.TableChanges.TableChange;
import io.schemacache.internal.declared.ColumnCorrection;
import io.schemacache.internal.declared.DeclarationRules;
import io.schemacache.internal.declared.PipelineConnector;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.postgres.fix.shape.MigrationOptions;
import io.schemacache.postgres.fix.value.StockTypes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.types.ArrayType;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.DecimalType;
import org.apache.flink.cdc.common.types.LocalZonedTimestampType;
import org.apache.flink.cdc.common.types.ZonedTimestampType;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.offset.PostgresOffset;
import org.jspecify.annotations.Nullable;

/**
 * Postgres's pipeline connector declares, on 3.5 and 3.6, columns that the log lacks and two types
 * that its rows do not have. Upstream corrects {@code timestamptz} in this way after 3.6
 * (FLINK-38742), and MySQL's connector has always declared a wide decimal as a STRING.
 */
public final class PostgresPipelineConnector implements PipelineConnector {
  /** What stock declares for any numeric whose precision it cannot take. */
  private static final DataType WIDEST = DataTypes.DECIMAL(DecimalType.MAX_PRECISION, 0);

  private final PostgresDialect dialect;
  private final PostgresSourceConfig config;
  private final ColumnNameFilter wanted;

  /** Null from 3.6, which declares a split's tables itself. */
  private final @Nullable StockTypes stockTypes;

  /** The tables of which a chunk has come. */
  private final Set<io.debezium.relational.TableId> inChunks = new HashSet<>();

  /** Takes a {@code PostgresIncrementalSource}. */
  public PostgresPipelineConnector(Object source) throws ReflectiveOperationException {
    this.dialect = Fields.read(source, "dataSourceDialect", PostgresDialect.class);
    this.config = Fields.read(dialect, "sourceConfig", PostgresSourceConfig.class);
    this.stockTypes =
        PostgresDialect.class.getResource("schema/PostgresSchemaRecord.class") == null
            ? new StockTypes(config)
            : null;
    this.wanted = config.getDbzConnectorConfig().getColumnFilter();
  }

  @Override
  public List<ColumnCorrection> of(TableId table, List<Column> columns) {
    TableFacts facts;
    try (PostgresConnection database = dialect.openJdbcConnection()) {
      facts =
          new TableFacts(
              database.connection(),
              config,
              new io.debezium.relational.TableId(
                  null, table.getSchemaName(), table.getTableName()));
    } catch (SQLException e) {
      throw new IllegalStateException("Schema Cache could not read the columns of " + table, e);
    }
    List<ColumnCorrection> corrections = new ArrayList<>();
    for (Column column : columns) {
      String name = column.getName();
      DataType type =
          trueType(
              column.getType(),
              facts.types.getOrDefault(name, "").matches("(numeric\\(38,0\\)|money).*"));
      if (!wanted.matches(null, table.getSchemaName(), table.getTableName(), name)) {
        corrections.add(ColumnCorrection.exclude(name));
      } else if (facts.generated.contains(name)) {
        corrections.add(
            ColumnCorrection.leaveOut(name, "the log does not have a generated column"));
      } else if (facts.unpublished.contains(name)) {
        corrections.add(ColumnCorrection.leaveOut(name, "the publication does not have it"));
      } else if (!type.equals(column.getType())) {
        corrections.add(ColumnCorrection.retype(name, type));
      }
    }
    return corrections;
  }

  /** Takes whether the column's numbers really are whole, with 38 digits at most. */
  public static DataType trueType(DataType declared, boolean isWidest) {
    DataType type = declared;
    if (declared instanceof ArrayType) {
      // Flink CDC's binary arrays cannot give an instant, with a zone or without.
      DataType element = ((ArrayType) declared).getElementType();
      type =
          DataTypes.ARRAY(
              element instanceof ZonedTimestampType || element instanceof LocalZonedTimestampType
                  ? DataTypes.STRING()
                  : trueType(element, isWidest));
    } else if (declared instanceof ZonedTimestampType) {
      type = DataTypes.TIMESTAMP_LTZ(((ZonedTimestampType) declared).getPrecision());
    } else if (declared.nullable().equals(WIDEST) && !isWidest) {
      type = DataTypes.STRING();
    }
    return type.copy(declared.isNullable());
  }

  @Override
  public DeclarationRules rules(CacheOptions options) {
    return new DeclarationRules(
        config.isIncludeSchemaChanges() || MigrationOptions.announces(options),
        config.getDbzProperties(),
        options);
  }

  @Override
  public @Nullable Map<String, String> offsetOf(SourceSplit split) {
    Offset offset = split instanceof StreamSplit ? ((StreamSplit) split).getStartingOffset() : null;
    return offset == null ? null : offset.getOffset();
  }

  @Override
  public boolean hasChunks(SourceSplit split) {
    return ((StreamSplit) split).getTotalFinishedSplitSize() > 0;
  }

  @Override
  public SourceSplit withOffset(SourceSplit split, Map<String, String> offset) {
    StreamSplit stream = (StreamSplit) split;
    return new StreamSplit(
        stream.splitId(),
        PostgresOffset.of(offset),
        stream.getEndingOffset(),
        stream.getFinishedSnapshotSplitInfos(),
        stream.getTableSchemas(),
        stream.getTotalFinishedSplitSize(),
        stream.isSuspended(),
        stream.isSnapshotCompleted());
  }

  /** On 3.5, stock declares each table as it is today, even for rows from before its DDL. */
  @Override
  public Map<TableId, List<Column>> tablesOf(SourceSplit split) {
    Map<TableId, List<Column>> tables = new HashMap<>();
    StockTypes types = stockTypes;
    Map<io.debezium.relational.TableId, TableChange> unseen =
        new HashMap<>(((SourceSplitBase) split).getTableSchemas());
    if (!(split instanceof StreamSplit)) {
      unseen.keySet().removeIf(table -> !inChunks.add(table));
    }
    if (types != null && !unseen.isEmpty()) {
      try (PostgresConnection database = dialect.openJdbcConnection()) {
        // A table's schema stands in the place of its catalog once the split has been serialized.
        unseen.forEach(
            (id, change) ->
                tables.put(
                    TableId.tableId(id.schema() != null ? id.schema() : id.catalog(), id.table()),
                    types.declare(change.getTable(), database.getTypeRegistry()).getColumns()));
      }
    }
    return tables;
  }
}
