package io.schemacache.pipeline.doris;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.row.RowBuffer;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.json.Escapes;
import io.schemacache.pipeline.json.JsonField;
import io.schemacache.pipeline.json.JsonSerializer;
import io.schemacache.pipeline.json.JsonTimes;
import io.schemacache.pipeline.json.JsonValues;
import io.schemacache.pipeline.json.Spelling;
import io.schemacache.pipeline.stage.SinkPart;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.doris.flink.sink.writer.serializer.DorisRecord;
import org.apache.doris.flink.sink.writer.serializer.DorisRecordSerializer;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.jspecify.annotations.Nullable;

/** Writes a row of a stream load into Doris. */
public final class DorisSerializer extends JsonSerializer implements DorisRecordSerializer<Event> {
  private static final long serialVersionUID = 1L;
  private static final String TABLES = "schemaMaps";
  private static final JsonTimes TIMES =
      new JsonTimes(DateTimeFormatter.ofPattern("yyyy-MM-dd"), ' ');

  private final DorisRecordSerializer<Event> stock;
  private final ZoneId zone;

  private DorisSerializer(DorisRecordSerializer<Event> stock, CacheOptions options)
      throws ReflectiveOperationException {
    super("Doris", options, 1);
    Fields.topmost(stock.getClass(), TABLES);
    this.stock = stock;
    this.zone = Fields.read(stock, "pipelineZoneId", ZoneId.class);
  }

  @SuppressWarnings("unchecked")
  public static SinkPart install(Sink<Event> sink, CacheOptions options)
      throws ReflectiveOperationException {
    DorisSerializer ours =
        new DorisSerializer(Fields.read(sink, "serializer", DorisRecordSerializer.class), options);
    Fields.write(sink, "serializer", ours);
    return ours;
  }

  @Override
  public DorisRecord serialize(Event event) throws IOException {
    byte[] planned = plans().tryWrite(event);
    if (planned == null) {
      return stock.serialize(event);
    }
    TableId table = ((DataChangeEvent) event).tableId();
    return DorisRecord.of(table.getSchemaName(), table.getTableName(), planned);
  }

  @Override
  public @Nullable Schema schemaOf(TableId table) throws ReflectiveOperationException {
    return schemaIn(stock, TABLES, table);
  }

  @Override
  public byte @Nullable [] byStock(Event event) throws IOException {
    DorisRecord record = stock.serialize(event);
    return record == null ? null : record.getRow();
  }

  /** The order is that of stock's map, which gets the same names in the same order. */
  @Override
  public Map<String, JsonField> fieldsOf(TableId table, Schema schema, boolean deleted)
      throws IOException {
    String nulls = rowOfNulls(table, schema.getColumnCount());
    Map<String, JsonField> fields = new HashMap<>();
    for (int i = 0; i < schema.getColumnCount(); i++) {
      String name = schema.getColumns().get(i).getName();
      int at = nulls.indexOf('"' + name + "\":\"");
      int value = at + name.length() + 3;
      fields.put(
          name,
          JsonField.column(
              i, at < 0 ? "null" : nulls.substring(value, nulls.indexOf('"', value + 1) + 1)));
    }
    fields.put("__DORIS_DELETE_SIGN__", JsonField.text(deleted ? "1" : "0", escapes()));
    return fields;
  }

  /** Shows the date that stock gives for a NULL in the column of a table's automatic partitions. */
  private String rowOfNulls(TableId table, int columns) throws IOException {
    RowBuffer row = new RowBuffer();
    row.start(columns);
    for (int i = 0; i < columns; i++) {
      row.setSlot(i, row.markNull(i));
    }
    return new String(
        requireNonNull(byStock(DataChangeEvent.insertEvent(table, row.finishRecord(columns)))),
        UTF_8);
  }

  @Override
  public List<Spelling> spellingsOf(DataType type) {
    switch (type.getTypeRoot()) {
      case DATE:
        return Spelling.of(TIMES.date());
      case TIME_WITHOUT_TIME_ZONE:
        return Spelling.of(
            JsonTimes.time(JsonTimes.places(0)), JsonTimes.time(JsonTimes.places(3)));
      case TIMESTAMP_WITHOUT_TIME_ZONE:
        return Spelling.of(TIMES.timestamp(ZoneOffset.UTC, JsonTimes.places(6), ""));
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
        return Spelling.of(TIMES.timestamp(zone, JsonTimes.places(6), ""));
      default:
        return JsonValues.of(type, escapes());
    }
  }

  @Override
  public Escapes escapes() {
    return Escapes.NO_MORE;
  }
}
