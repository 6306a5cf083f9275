package io.schemacache.testkit;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.cdc.runtime.typeutils.EventTypeInfo;
import org.apache.flink.util.Collector;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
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
      TableId tableId, List<String> key, Map<String, String> before, Map<String, String> after)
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
                cells(value.getStruct("before")),
                cells(value.getStruct("after"))));
  }

  @Override
  public TypeInformation<Event> getProducedType() {
    return new EventTypeInfo();
  }

  private static Map<String, String> cells(Struct row) {
    if (row == null) {
      return null;
    }
    Map<String, String> cells = new TreeMap<>();
    row.schema()
        .fields()
        .forEach(
            field ->
                cells.put(field.name(), cell(row.getWithoutDefault(field.name()), field.schema())));
    return cells;
  }

  private static String cell(Object value, Schema schema) {
    if (value == null) {
      return null;
    }
    return switch (String.valueOf(schema.name()).replaceFirst(".*\\.", "")) {
      case "Date" -> Cell.days((Integer) value);
      case "MicroTime" -> Long.toString((Long) value / 1000);
      case "Timestamp" -> Cell.micros((Long) value, 0);
      case "MicroTimestamp" ->
          Cell.micros(Math.floorDiv((Long) value, 1000), 1000 * Math.floorMod((Long) value, 1000));
      case "ZonedTimestamp" ->
          value.toString().endsWith("infinity")
              ? value.toString()
              : Cell.micros(Instant.parse((String) value));
      case "Decimal" -> Cell.number(value);
      case "VariableScaleDecimal" ->
          Cell.number(
              new BigDecimal(
                  new BigInteger(((Struct) value).getBytes("value")),
                  ((Struct) value).getInt32("scale")));
      case "Point" -> ((Struct) value).get("x") + " " + ((Struct) value).get("y");
      default ->
          switch (schema.type()) {
            case BOOLEAN -> (Boolean) value ? "1" : "0";
            case FLOAT32 -> Double.toString((Float) value);
            case BYTES ->
                Cell.bytes(
                    value instanceof ByteBuffer buffer ? Utils.toArray(buffer) : (byte[]) value);
            case ARRAY ->
                ((List<?>) value)
                    .stream().map(each -> cell(each, schema.valueSchema())).toList().toString();
            default -> value.toString();
          };
    };
  }
}
