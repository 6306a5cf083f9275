package io.schemacache.testkit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.event.DropColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * A subclass of the published base class that overrides no conversion. It stands in for the
 * official MySQL deserializer on the releases whose pipeline connector is not on the class path.
 */
public class StandInDeserializer extends DebeziumEventDeserializationSchema {
  private static final long serialVersionUID = 1L;

  static final String DDL_KEY_NAME = "io.debezium.connector.mysql.SchemaChangeKey";

  public StandInDeserializer() {
    this(new DebeziumSchemaDataTypeInference(), DebeziumChangelogMode.ALL);
  }

  public StandInDeserializer(SchemaDataTypeInference inference, DebeziumChangelogMode mode) {
    super(inference, mode);
  }

  @Override
  protected boolean isDataChangeRecord(SourceRecord record) {
    return record.value() instanceof Struct value
        && value.schema().field("op") != null
        && value.getString("op") != null;
  }

  @Override
  protected boolean isSchemaChangeRecord(SourceRecord record) {
    return record.keySchema() != null && DDL_KEY_NAME.equals(record.keySchema().name());
  }

  /** Parses no DDL: any event for the right table will do. */
  @Override
  protected List<SchemaChangeEvent> deserializeSchemaChangeRecord(SourceRecord record) {
    Struct source = ((Struct) record.value()).getStruct("source");
    return source.getString("table") == null
        ? List.of()
        : List.of(new DropColumnEvent(getTableId(record), new ArrayList<>(List.of("gone"))));
  }

  @Override
  protected TableId getTableId(SourceRecord record) {
    Struct source = ((Struct) record.value()).getStruct("source");
    return TableId.tableId(source.getString("db"), source.getString("table"));
  }

  @Override
  protected Map<String, String> getMetadata(SourceRecord record) {
    return new HashMap<>();
  }
}
