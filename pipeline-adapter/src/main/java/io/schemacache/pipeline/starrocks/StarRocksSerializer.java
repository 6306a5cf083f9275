package io.schemacache.pipeline.starrocks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.starrocks.connector.flink.table.data.DefaultStarRocksRowData;
import com.starrocks.connector.flink.table.data.StarRocksRowData;
import com.starrocks.connector.flink.table.sink.v2.RecordSerializationSchema;
import com.starrocks.connector.flink.table.sink.v2.StarRocksSinkContext;
import com.starrocks.shade.com.alibaba.fastjson.util.RyuDouble;
import com.starrocks.shade.com.alibaba.fastjson.util.RyuFloat;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.json.Escapes;
import io.schemacache.pipeline.json.JsonField;
import io.schemacache.pipeline.json.JsonSerializer;
import io.schemacache.pipeline.json.JsonTimes;
import io.schemacache.pipeline.json.JsonValues;
import io.schemacache.pipeline.json.Spelling;
import io.schemacache.pipeline.stage.PipelineFix;
import io.schemacache.pipeline.stage.SinkPart;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Writes a row of a stream load into StarRocks. */
public final class StarRocksSerializer extends JsonSerializer
    implements RecordSerializationSchema<Event> {
  private static final long serialVersionUID = 1L;
  private static final String TABLES = "tableInfoMap";
  private static final JsonTimes TIMES =
      new JsonTimes(DateTimeFormatter.ofPattern("yyyy-MM-dd"), ' ');
  private static final JsonTimes.Fraction MICROS = JsonTimes.places(6);

  /** Stock drops every fraction. A whole second keeps stock's text. */
  private static final JsonTimes.Fraction MICROS_IF_ANY =
      (nanos, out) -> {
        if (nanos >= 1000) {
          MICROS.write(nanos, out);
        }
      };

  private final RecordSerializationSchema<Event> stock;
  private final ZoneId zone;

  private StarRocksSerializer(RecordSerializationSchema<Event> stock, CacheOptions options)
      throws ReflectiveOperationException {
    super("StarRocks", options, 1, PipelineFix.SINK_TIMES, PipelineFix.SINK_NULLS);
    Fields.topmost(stock.getClass(), TABLES);
    this.stock = stock;
    this.zone = Fields.read(stock, "zoneId", ZoneId.class);
  }

  @SuppressWarnings("unchecked")
  public static SinkPart install(Sink<Event> sink, CacheOptions options)
      throws ReflectiveOperationException {
    StarRocksSerializer ours =
        new StarRocksSerializer(
            Fields.read(sink, "serializationSchema", RecordSerializationSchema.class), options);
    Fields.write(sink, "serializationSchema", ours);
    return ours;
  }

  @Override
  public void open(SerializationSchema.InitializationContext context, StarRocksSinkContext sink) {
    stock.open(context, sink);
  }

  @Override
  public StarRocksRowData serialize(Event event) {
    byte[] planned = plans().tryWrite(event);
    if (planned == null) {
      return stock.serialize(event);
    }
    TableId table = ((DataChangeEvent) event).tableId();
    return new DefaultStarRocksRowData(
        null, table.getSchemaName(), table.getTableName(), new String(planned, UTF_8));
  }

  @Override
  public void close() {
    stock.close();
  }

  @Override
  public @Nullable Schema schemaOf(TableId table) throws ReflectiveOperationException {
    return schemaIn(stock, TABLES, table);
  }

  @Override
  public byte @Nullable [] byStock(Event event) {
    StarRocksRowData row = stock.serialize(event);
    return row == null ? null : row.getRow().getBytes(UTF_8);
  }

  /**
   * The order is that of stock's map, which has this size and gets the same names in the same
   * order.
   */
  @Override
  public Map<String, JsonField> fieldsOf(TableId table, Schema schema, boolean deleted) {
    Map<String, JsonField> fields = new HashMap<>(schema.getColumnCount() + 1);
    for (int i = 0; i < schema.getColumnCount(); i++) {
      fields.put(schema.getColumns().get(i).getName(), JsonField.column(i, null));
    }
    fields.put("__op", JsonField.constant(deleted ? "1" : "0"));
    return fields;
  }

  @Override
  public List<Spelling> spellingsOf(DataType type) {
    switch (type.getTypeRoot()) {
      case FLOAT:
        return Spelling.of(
            (row, start, slot, out) -> {
              float value = Float.intBitsToFloat((int) slot);
              out.put(Float.isFinite(value) ? RyuFloat.toString(value) : "null");
            });
      case DOUBLE:
        return Spelling.of(
            (row, start, slot, out) -> {
              double value = Double.longBitsToDouble(slot);
              out.put(Double.isFinite(value) ? RyuDouble.toString(value) : "null");
            });
      case DATE:
        return Spelling.of(TIMES.date());
      case TIME_WITHOUT_TIME_ZONE:
        return Spelling.of(
            JsonTimes.time(JsonTimes.places(DataTypes.getPrecision(type).orElse(0))));
      case TIMESTAMP_WITHOUT_TIME_ZONE:
        return timestampsIn(ZoneOffset.UTC);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
        return timestampsIn(zone);
      default:
        return JsonValues.of(type, escapes());
    }
  }

  private static List<Spelling> timestampsIn(ZoneId clocks) {
    return Collections.singletonList(
        new Spelling(
            TIMES.timestamp(clocks, MICROS_IF_ANY, ""),
            TIMES.timestamp(clocks, JsonTimes.places(0), "")));
  }

  @Override
  public Escapes escapes() {
    return Escapes.CONTROLS;
  }
}
