package io.schemacache.internal.output.event.row;

import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Makes rows with the Flink CDC on the class path. It runs nobody's overrides, and it enters below
 * the base class's static converter map, where an entry would capture other deserializers' rows.
 */
final class StockRows extends DebeziumEventDeserializationSchema {
  private static final long serialVersionUID = 1L;

  StockRows() {
    super(new DebeziumSchemaDataTypeInference(), DebeziumChangelogMode.ALL);
  }

  RowType infer(Struct row) {
    return (RowType) schemaDataTypeInference.infer(row, row.schema());
  }

  Object convert(RowType type, Struct row) throws Exception {
    return convertToRecord(type, row, row.schema());
  }

  /** Returns stock's converters, which claim to be custom for all columns or for none. */
  ColumnConverters converters(boolean custom) {
    return new ColumnConverters() {
      @Override
      public boolean isCustom(Schema column, DataType type) {
        return custom;
      }

      @Override
      public DeserializationRuntimeConverter converterFor(DataType type) {
        return createNotNullConverter(type);
      }
    };
  }

  @Override
  protected boolean isDataChangeRecord(SourceRecord record) {
    return false;
  }

  @Override
  protected boolean isSchemaChangeRecord(SourceRecord record) {
    return false;
  }

  @Override
  protected List<SchemaChangeEvent> deserializeSchemaChangeRecord(SourceRecord record) {
    throw new UnsupportedOperationException("Converts rows, not records");
  }

  @Override
  protected TableId getTableId(SourceRecord record) {
    throw new UnsupportedOperationException("Converts rows, not records");
  }

  @Override
  protected Map<String, String> getMetadata(SourceRecord record) {
    throw new UnsupportedOperationException("Converts rows, not records");
  }
}
