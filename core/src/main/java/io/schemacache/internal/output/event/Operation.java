package io.schemacache.internal.output.event;

import io.debezium.data.Envelope;
import io.schemacache.internal.output.event.row.Rows;
import java.util.Map;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** The kinds of record, by the images that stock converts, in its order. */
public enum Operation {
  INSERT(Envelope.FieldName.AFTER, false),
  DELETE(Envelope.FieldName.BEFORE, false),
  UPSERT(Envelope.FieldName.AFTER, false),
  UPDATE(Envelope.FieldName.AFTER, true),
  /** A change with another code, such as a truncate. */
  OTHER("", false),
  /** No change at all, such as a heartbeat. */
  NONE("", false);

  final String firstImage;

  /** Whether the before image follows. */
  final boolean hasSecondImage;

  Operation(String firstImage, boolean hasSecondImage) {
    this.firstImage = firstImage;
    this.hasSecondImage = hasSecondImage;
  }

  public static Operation of(SourceRecord record, DebeziumChangelogMode mode) {
    if (!(record.value() instanceof Struct)) {
      return NONE;
    }
    Struct envelope = (Struct) record.value();
    Field field = envelope.schema().field(Envelope.FieldName.OPERATION);
    Object code = field == null ? null : envelope.get(field);
    if (code == null) {
      return NONE;
    }
    if (field.schema().type() != Schema.Type.STRING) {
      return OTHER;
    }
    if (Envelope.Operation.UPDATE.code().equals(code)) {
      return mode == DebeziumChangelogMode.ALL ? UPDATE : UPSERT;
    }
    if (Envelope.Operation.CREATE.code().equals(code)
        || Envelope.Operation.READ.code().equals(code)) {
      return INSERT;
    }
    return Envelope.Operation.DELETE.code().equals(code) ? DELETE : OTHER;
  }

  public boolean hasRows() {
    return this != OTHER && this != NONE;
  }

  DataChangeEvent event(TableId table, Rows rows, Map<String, String> metadata) {
    switch (this) {
      case INSERT:
        return DataChangeEvent.insertEvent(table, rows.first, metadata);
      case DELETE:
        return DataChangeEvent.deleteEvent(table, rows.first, metadata);
      default:
        return DataChangeEvent.updateEvent(table, rows.second, rows.first, metadata);
    }
  }
}
