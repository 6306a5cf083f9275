package io.schemacache.internal.output.json;

import io.schemacache.HandOverReason;
import io.schemacache.internal.cache.SchemaTraits;
import io.schemacache.internal.output.PlannedDeserializer;
import io.schemacache.internal.plan.HandOver;
import io.schemacache.internal.plan.Plan;
import io.schemacache.internal.row.JsonBuffer;
import io.schemacache.internal.row.JsonDifference;
import io.schemacache.internal.runtime.LeaveToStock;
import io.schemacache.internal.runtime.Subtask;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.cdc.debezium.JsonDebeziumDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Gives the text of {@code JsonDebeziumDeserializationSchema}, straight from each record's struct.
 */
@SuppressWarnings("serial")
public final class PlannedJson extends PlannedDeserializer<String, PlannedJson.Envelope, String> {

  /** The plan of a whole record. */
  static final class Envelope extends Plan {
    /** The text before the payload, which is empty unless the schema is included. */
    final String head;

    final JsonPlan payload;

    Envelope(String head, JsonPlan payload) {
      this.head = head;
      this.payload = payload;
    }

    @Override
    public long bytes() {
      return SchemaTraits.bytes(head) + payload.bytes();
    }
  }

  private final CorrectedJsonConverter stock;
  private final @Nullable HandOverReason refusal;

  private final JsonBuffer text = new JsonBuffer();

  public PlannedJson(JsonDebeziumDeserializationSchema stock, Subtask subtask)
      throws ReflectiveOperationException {
    super(stock, subtask, "JSON");
    this.stock = new CorrectedJsonConverter(stock);
    this.refusal = this.stock.isKnown() ? null : HandOverReason.UNKNOWN_SETTING;
  }

  @Override
  protected @Nullable HandOverReason refusal() {
    return refusal;
  }

  @Override
  protected Envelope planSchemaOf(SourceRecord record) {
    return new Envelope(
        stock.head(record), JsonPlan.of(record.valueSchema(), stock.hasNumericDecimals()));
  }

  @Override
  @SuppressWarnings("UnusedException")
  protected String run(Envelope plan, SourceRecord record, boolean compared) throws HandOver {
    try {
      plan.payload.write(text.put(plan.head), record.value());
      return text.put(plan.head.isEmpty() ? "" : "}").toString();
    } catch (LeaveToStock e) {
      throw unusualRecord();
    } finally {
      text.clear();
    }
  }

  @Override
  protected long sizeOf(String text) {
    return text.length();
  }

  @Override
  protected String byStock(SourceRecord record, boolean sampled) {
    return stock.textOf(record);
  }

  @Override
  protected Optional<String> difference(SourceRecord record, String ours, String stocks) {
    if (ours.equals(stocks)) {
      return Optional.empty();
    }
    Field image = record.valueSchema().field(io.debezium.data.Envelope.FieldName.AFTER);
    return Optional.of(
        JsonDifference.column(
            ours,
            stocks,
            image == null
                ? Collections.emptyList()
                : image.schema().fields().stream().map(Field::name).collect(Collectors.toList())));
  }

  @Override
  protected void emit(String result, SourceRecord record, Collector<String> out) {
    out.collect(result);
  }

  @Override
  protected void emitByStock(SourceRecord record, Collector<String> out) {
    out.collect(stock.textOf(record));
  }
}
