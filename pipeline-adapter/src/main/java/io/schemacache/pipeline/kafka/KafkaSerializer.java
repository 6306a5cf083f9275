package io.schemacache.pipeline.kafka;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.json.Escapes;
import io.schemacache.pipeline.json.JsonField;
import io.schemacache.pipeline.json.JsonSerializer;
import io.schemacache.pipeline.json.JsonTimes;
import io.schemacache.pipeline.json.JsonValue;
import io.schemacache.pipeline.json.JsonValues;
import io.schemacache.pipeline.json.Spelling;
import io.schemacache.pipeline.stage.PipelineFix;
import io.schemacache.pipeline.stage.SinkPart;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * Writes a message's key as {@code json}, or its value as {@code debezium-json} or {@code
 * canal-json}.
 */
public final class KafkaSerializer extends JsonSerializer implements SerializationSchema<Event> {
  private static final long serialVersionUID = 1L;
  private static final String TABLES = "jsonSerializers";

  private final SerializationSchema<Event> stock;
  private final boolean isKey;
  private final boolean omitsNulls;

  private KafkaSerializer(SerializationSchema<Event> stock, boolean isKey, CacheOptions options)
      throws ReflectiveOperationException {
    super(
        isKey ? "Kafka key" : "Kafka", options, 2, PipelineFix.SINK_TIMES, PipelineFix.SINK_NULLS);
    Fields.topmost(stock.getClass(), TABLES);
    this.stock = stock;
    this.isKey = isKey;
    this.omitsNulls = omitsNulls(stock);
  }

  /** Any other format, such as a key in CSV, stays stock's. */
  @SuppressWarnings("unchecked")
  public static List<SinkPart> install(Sink<Event> sink, CacheOptions options)
      throws ReflectiveOperationException {
    Object records = Fields.read(sink, "recordSerializer", Object.class);
    List<SinkPart> parts = new ArrayList<>();
    LargerBatches.of(sink, records).ifPresent(parts::add);
    for (String field : Arrays.asList("keySerialization", "valueSerialization")) {
      SerializationSchema<Event> stock = Fields.read(records, field, SerializationSchema.class);
      if (stock.getClass().getSimpleName().matches("(Debezium|Canal|)JsonSerializationSchema")) {
        KafkaSerializer ours = new KafkaSerializer(stock, field.startsWith("key"), options);
        Fields.write(records, field, ours);
        parts.add(ours);
      }
    }
    return parts;
  }

  private static boolean omitsNulls(Object stock) {
    try {
      return Fields.read(stock, "ignoreNullFields", Boolean.class);
    } catch (ReflectiveOperationException e) {
      return false; // Flink CDC 3.2 has no such option.
    }
  }

  @Override
  public void start(MetricGroup metrics, String remarks) {
    super.start(isKey ? metrics.addGroup("keys") : metrics, remarks);
  }

  @Override
  public void open(InitializationContext context) throws Exception {
    stock.open(context);
  }

  @Override
  public byte[] serialize(Event event) {
    byte[] planned = plans().tryWrite(event);
    return planned != null ? planned : stock.serialize(event);
  }

  @Override
  public @Nullable Schema schemaOf(TableId table) throws ReflectiveOperationException {
    return schemaIn(stock, TABLES, table);
  }

  @Override
  public byte[] byStock(Event event) {
    return stock.serialize(event);
  }

  @Override
  public Map<String, JsonField> fieldsOf(TableId table, Schema schema, boolean deleted) {
    Map<String, JsonField> fields = new LinkedHashMap<>();
    List<String> names = schema.getColumnNames();
    String ifNull = omitsNulls ? null : "null";
    if (isKey) {
      fields.put("TableId", JsonField.text(table.toString(), escapes()));
      schema
          .primaryKeys()
          .forEach(name -> fields.put(name, JsonField.column(names.indexOf(name), ifNull)));
    }
    for (int i = 0; !isKey && i < names.size(); i++) {
      fields.put(names.get(i), JsonField.column(i, ifNull));
    }
    return fields;
  }

  @Override
  public List<Spelling> spellingsOf(DataType type) {
    // The option timestamp-format.standard chooses one of these.
    Stream<JsonTimes> standards =
        Stream.of(' ', 'T')
            .map(separator -> new JsonTimes(DateTimeFormatter.ISO_LOCAL_DATE, separator));
    switch (type.getTypeRoot()) {
      case DATE:
        return Spelling.of(standards.limit(1).map(JsonTimes::date).toArray(JsonValue[]::new));
      case TIME_WITHOUT_TIME_ZONE:
        JsonValue time = JsonTimes.time(JsonTimes.SHORTEST);
        return Arrays.asList(
            new Spelling(time, JsonTimes.time(JsonTimes.places(0))), new Spelling(time, time));
      case TIMESTAMP_WITHOUT_TIME_ZONE:
        return standards
            .map(
                times ->
                    new Spelling(
                        times.timestamp(ZoneOffset.UTC, JsonTimes.SHORTEST, ""),
                        times.throughJdbc(JsonTimes.SHORTEST)))
            .collect(Collectors.toList());
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
        return Spelling.of(
            standards
                .map(times -> times.timestamp(ZoneOffset.UTC, JsonTimes.SHORTEST, "Z"))
                .toArray(JsonValue[]::new));
      case ARRAY:
        DataType element = type.getChildren().get(0);
        return spellingsOf(element).stream()
            .map(way -> way.inArray(element))
            .collect(Collectors.toList());
      default:
        return JsonValues.of(type, escapes());
    }
  }

  @Override
  public Escapes escapes() {
    return Escapes.SURROGATES;
  }

  @Override
  public boolean hasEnvelope() {
    return !isKey;
  }
}
