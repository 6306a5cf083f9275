package io.schemacache.testkit;

import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.cdc.runtime.typeutils.EventTypeInfo;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * A user's own deserializer, which reads each record by its own schema. It gives its changes to a
 * {@link Recording}, in {@link Cell}'s form, and emits nothing.
 */
public final class CellDeserializer implements DebeziumDeserializationSchema<Event> {
  /** The option by which a test asks for one, with a recording's name. */
  public static final String OPTION = "cells-into";

  private static final long serialVersionUID = 1L;

  /** A TRUNCATE has neither image. */
  record Change(
      TableId tableId,
      List<String> key,
      boolean update,
      Map<String, String> before,
      Map<String, String> after)
      implements ChangeEvent {}

  private final String recording;

  public CellDeserializer(String recording) {
    this.recording = recording;
  }

  @Override
  public void deserialize(SourceRecord record, Collector<Event> out) {
    Struct value = (Struct) record.value();
    Recording.named(recording)
        .add(
            new Change(
                TableId.tableId(value.getStruct("source").getString("table")),
                record.key() == null
                    ? List.of()
                    : record.keySchema().fields().stream().map(Field::name).toList(),
                value.getString("op").equals("u"),
                StructCells.of(value.getStruct("before")),
                StructCells.of(value.getStruct("after"))));
  }

  @Override
  public TypeInformation<Event> getProducedType() {
    return new EventTypeInfo();
  }
}
