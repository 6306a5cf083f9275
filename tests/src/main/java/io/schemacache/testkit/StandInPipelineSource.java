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
import org.apache.flink.cdc.connectors.base.config.JdbcSourceConfig;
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
          if (declared.add(table)
              && dataSourceDialect.isIncludeDataCollection((JdbcSourceConfig) config, table)) {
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
                      column.name(),
                      StandInTypes.fromDbzColumn(column, null, database.getTypeRegistry())));
      schema.primaryKey(table.primaryKeyColumnNames());
    }
    return new CreateTableEvent(
        org.apache.flink.cdc.common.event.TableId.tableId(id.schema(), id.table()), schema.build());
  }
}
