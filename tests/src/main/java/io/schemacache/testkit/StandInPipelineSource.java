package io.schemacache.testkit;

import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.schemacache.internal.reflect.Fields;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.ZonedTimestampType;
import org.apache.flink.cdc.connectors.base.config.SourceConfig;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceRecords;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitState;
import org.apache.flink.cdc.connectors.base.source.metrics.SourceReaderMetrics;
import org.apache.flink.cdc.connectors.base.source.reader.IncrementalSourceRecordEmitter;
import org.apache.flink.cdc.connectors.base.utils.SourceRecordUtils;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.apache.flink.cdc.connectors.postgres.source.PostgresSourceBuilder.PostgresIncrementalSource;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfigFactory;
import org.apache.flink.cdc.connectors.postgres.source.offset.PostgresOffsetFactory;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The published source, which declares each table before its first row. It stands in for the
 * pipeline connector's, and declares a numeric, a timestamptz and a generated column as wrongly as
 * that does.
 */
@SuppressWarnings("unchecked") // The published source's createReader has a raw type.
final class StandInPipelineSource extends PostgresIncrementalSource<Event> {
  private static final long serialVersionUID = 1L;

  StandInPipelineSource(Object published) throws ReflectiveOperationException {
    super(
        Fields.read(published, "configFactory", PostgresSourceConfigFactory.class),
        new StandInPostgresFactory.Deserializer(),
        new PostgresOffsetFactory(),
        Fields.read(published, "dataSourceDialect", PostgresDialect.class));
  }

  @Override
  protected RecordEmitter<SourceRecords, Event, SourceSplitState> createRecordEmitter(
      SourceConfig config, SourceReaderMetrics metrics) {
    Set<TableId> declared = new HashSet<>();
    return new IncrementalSourceRecordEmitter<>(
        deserializationSchema, metrics, false, offsetFactory) {
      @Override
      protected void processElement(
          SourceRecord record, SourceOutput<Event> out, SourceSplitState split) throws Exception {
        if (SourceRecordUtils.isDataChangeRecord(record)) {
          Struct source = ((Struct) record.value()).getStruct("source");
          TableId table = new TableId(null, source.getString("schema"), source.getString("table"));
          if (declared.add(table)) {
            out.collect(declare(table));
          }
        }
        super.processElement(record, out, split);
      }
    };
  }

  private Event declare(TableId id) throws SQLException {
    Schema.Builder schema = Schema.newBuilder();
    try (PostgresConnection database = ((PostgresDialect) dataSourceDialect).openJdbcConnection()) {
      Table table = ((PostgresDialect) dataSourceDialect).queryTableSchema(database, id).getTable();
      table
          .columns()
          .forEach(
              column ->
                  schema.physicalColumn(
                      column.name(), typeOf(column.typeName(), column).copy(column.isOptional())));
      schema.primaryKey(table.primaryKeyColumnNames());
    }
    return new CreateTableEvent(
        org.apache.flink.cdc.common.event.TableId.tableId(id.schema(), id.table()), schema.build());
  }

  private static DataType typeOf(String name, io.debezium.relational.Column column) {
    return switch (name) {
      case "bool" -> DataTypes.BOOLEAN();
      case "int2" -> DataTypes.SMALLINT();
      case "int4", "serial" -> DataTypes.INT();
      case "int8", "bigserial" -> DataTypes.BIGINT();
      case "float4" -> DataTypes.FLOAT();
      case "float8" -> DataTypes.DOUBLE();
      case "bytea" -> DataTypes.BYTES();
      case "date" -> DataTypes.DATE();
      case "timestamp" -> DataTypes.TIMESTAMP(column.scale().orElse(6));
      case "timestamptz" -> new ZonedTimestampType(column.scale().orElse(6));
      case "numeric" ->
          column.length() > 0 && column.length() <= 38
              ? DataTypes.DECIMAL(column.length(), column.scale().orElse(0))
              : DataTypes.DECIMAL(38, 0);
      // As releases after 3.6 do.
      case "_timestamptz" -> DataTypes.ARRAY(DataTypes.TIMESTAMP_LTZ(6));
      default ->
          name.startsWith("_")
              ? DataTypes.ARRAY(typeOf(name.substring(1), column))
              : DataTypes.STRING();
    };
  }
}
