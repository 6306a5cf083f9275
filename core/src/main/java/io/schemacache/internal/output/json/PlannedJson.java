package io.schemacache.internal.output.json;

import io.schemacache.HandOverReason;
import io.schemacache.internal.cache.SchemaTraits;
import io.schemacache.internal.output.PlannedDeserializer;
import io.schemacache.internal.row.JsonBuffer;
import io.schemacache.internal.runtime.LeaveToStock;
import io.schemacache.internal.runtime.Subtask;
import org.apache.flink.cdc.debezium.JsonDebeziumDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Gives the text of {@code JsonDebeziumDeserializationSchema}, straight from each record's struct.
 */
@SuppressWarnings("serial")
public final class PlannedJson extends PlannedDeserializer<String, PlannedJson.Envelope, String> {

  /** The plan of a whole record. */
  static final class Envelope {
    /** The text before the payload, which is empty unless the schema is included. */
    final String head;

    final JsonPlan payload;

    Envelope(String head, JsonPlan payload) {
      this.head = head;
      this.payload = payload;
    }
  }

  private final CorrectedJsonConverter stock;
  private final @Nullable HandOverReason refusal;

  private final JsonBuffer text = new JsonBuffer();

  public PlannedJson(JsonDebeziumDeserializationSchema stock, Subtask subtask)
      throws ReflectiveOperationException {
    super(stock, subtask, "JSON", plan -> SchemaTraits.bytes(plan.head) + plan.payload.bytes());
    this.stock = new CorrectedJsonConverter(stock);
    this.refusal = this.stock.isKnown() ? null : HandOverReason.UNKNOWN_SETTING;
  }

  @Override
  protected @Nullable HandOverReason refusal() {
    return refusal;
  }

  @Override
  protected Envelope plan(SourceRecord record) {
    return new Envelope(
        stock.head(record), JsonPlan.of(record.valueSchema(), stock.hasNumericDecimals()));
  }

  @Override
  protected String convert(Envelope plan, SourceRecord record) throws LeaveToStock {
    try {
      plan.payload.write(text.put(plan.head), record.value());
      return text.put(plan.head.isEmpty() ? "" : "}").toString();
    } finally {
      text.clear();
    }
  }

  @Override
  protected boolean isStocks(String result, SourceRecord record) {
    return result.equals(stock.textOf(record));
  }

  @Override
  protected void emit(String result, SourceRecord record, Collector<String> out) {
    out.collect(result);
  }

  @Override
  protected void handOver(SourceRecord record, Collector<String> out) {
    out.collect(stock.textOf(record));
  }
}
