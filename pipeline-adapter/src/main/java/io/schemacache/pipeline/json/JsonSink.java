package io.schemacache.pipeline.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.schemacache.HandOverReason;
import io.schemacache.internal.plan.HandOver;
import io.schemacache.internal.plan.Plan;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.row.JsonDifference;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.stage.PipelineStage;
import io.schemacache.pipeline.stage.TablePlans;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.OperationType;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.jspecify.annotations.Nullable;

/** Runs the plans from a change to its message, for one serializer of stock's. */
public final class JsonSink extends PipelineStage<DataChangeEvent, JsonSink.TablePlan, byte[]> {
  /** One table's plans. Each kind of change gets its own when it first comes. */
  static final class TablePlan extends Plan {
    private static final int FIELD_BYTES = 80;

    final Schema schema;

    /** The fields of a row that is not deleted. */
    final Map<String, JsonField> fields;

    final @Nullable HandOver obstacle;
    final Map<OperationType, MessagePlan> messages = new EnumMap<>(OperationType.class);

    TablePlan(Schema schema, Map<String, JsonField> fields, @Nullable HandOver obstacle) {
      this.fields = fields;
      this.schema = schema;
      this.obstacle = obstacle;
    }

    @Override
    public @Nullable HandOver obstacle() {
      return obstacle;
    }

    /** The schema is stock's. */
    @Override
    public long bytes() {
      return (long) FIELD_BYTES * fields.size()
          + messages.values().stream().mapToLong(MessagePlan::bytes).sum();
    }
  }

  private final JsonFormat format;
  private final TablePlans<TablePlan> plans;
  private final SpellingCheck spellings;
  private final JsonBytes out = new JsonBytes();
  private int[] bounds = new int[0];

  /** Takes the number of serializers that the sink has. */
  public JsonSink(JsonFormat format, String name, CacheOptions options, int serializers) {
    this(format, name, options, new TablePlans<>(options, serializers));
  }

  private JsonSink(
      JsonFormat format, String name, CacheOptions options, TablePlans<TablePlan> plans) {
    super(options, name, plans);
    this.format = format;
    this.plans = plans;
    this.spellings = new SpellingCheck(format);
  }

  /** Returns a row's message, or null if the caller must give the event to stock's serializer. */
  public byte @Nullable [] tryWrite(Event event) {
    plans.forgetIfChanged(event);
    try {
      return event instanceof DataChangeEvent ? tryPlan((DataChangeEvent) event) : null;
    } catch (Exception stocks) {
      throw Failures.rethrow(stocks);
    }
  }

  @Override
  protected Object tableOf(DataChangeEvent change) {
    return change.tableId();
  }

  @Override
  protected @Nullable TablePlan find(DataChangeEvent change) {
    return plans.find(change.tableId());
  }

  @Override
  protected TablePlan plan(DataChangeEvent change) throws Exception {
    Schema schema = format.schemaOf(change.tableId());
    if (schema == null) {
      throw new HandOver(HandOverReason.UNUSUAL_RECORD, "the sink has no schema for it");
    }
    HandOver obstacle = null;
    Map<String, JsonField> fields = format.fieldsOf(change.tableId(), schema, false);
    for (JsonField field : fields.values()) {
      Column column =
          field.column == JsonField.NO_COLUMN ? null : schema.getColumns().get(field.column);
      if (column != null && !spellings.of(column.getType()).isPresent()) {
        obstacle =
            new HandOver(
                format.spellingsOf(column.getType()).isEmpty()
                    ? HandOverReason.UNSUPPORTED_COLUMN
                    : HandOverReason.SELF_CHECK_FAILED,
                "column " + column.getName() + ", of type " + column.getType());
      }
    }
    return plans.put(change.tableId(), new TablePlan(schema, fields, obstacle));
  }

  @Override
  protected byte[] run(TablePlan plan, DataChangeEvent change, boolean compared) throws Exception {
    if (!fits(plan, change.before()) || !fits(plan, change.after())) {
      throw new HandOver(HandOverReason.UNUSUAL_RECORD, "it does not have its schema's columns");
    }
    MessagePlan message = plan.messages.get(change.op());
    if (message == null) {
      message = planMessage(plan, change);
      plan.messages.put(change.op(), message);
      plans.put(change.tableId(), plan);
      bounds = new int[Math.max(bounds.length, 2 * message.fields())];
    }
    return message.write(change, bounds, out);
  }

  private static boolean fits(TablePlan plan, @Nullable RecordData row) {
    return row == null || row.getArity() == plan.schema.getColumnCount();
  }

  private MessagePlan planMessage(TablePlan plan, DataChangeEvent change) throws Exception {
    JsonRow row = rowOf(plan, change, way -> way.right);
    if (!format.hasEnvelope()) {
      return MessagePlan.bare(row);
    }
    List<DataType> types = plan.schema.getColumnDataTypes();
    DataChangeEvent sample =
        Samples.change(change.tableId(), change.op(), Samples.row(types, 0), Samples.row(types, 1));
    return MessagePlan.enveloped(row, sample, requireNonNull(format.byStock(sample)));
  }

  private JsonRow rowOf(TablePlan plan, DataChangeEvent change, Function<Spelling, JsonValue> side)
      throws Exception {
    return new JsonRow(
        change.op() == OperationType.DELETE
            ? format.fieldsOf(change.tableId(), plan.schema, true)
            : plan.fields,
        plan.schema,
        type -> side.apply(spellings.of(type).get()),
        format.escapes());
  }

  /**
   * Stock reads a NULL in a NOT NULL column as a value, or fails on it. A merged table can have
   * one.
   */
  private static boolean hasUndeclaredNull(Schema schema, DataChangeEvent change) {
    return Stream.of(change.before(), change.after())
        .filter(Objects::nonNull)
        .anyMatch(
            row ->
                IntStream.range(0, row.getArity())
                    .anyMatch(
                        i ->
                            row.isNullAt(i) && !schema.getColumns().get(i).getType().isNullable()));
  }

  @Override
  protected long sizeOf(byte[] message) {
    return message.length;
  }

  @Override
  protected byte[] byStock(DataChangeEvent change, boolean sampled) throws Exception {
    TablePlan plan = requireNonNull(find(change));
    return hasUndeclaredNull(plan.schema, change)
        ? run(plan, change, false)
        : requireNonNull(format.byStock(change));
  }

  /** Compares stock's message with the one that the plan would write with stock's faults. */
  @Override
  protected Optional<String> difference(DataChangeEvent change, byte[] ours, byte[] stocks)
      throws Exception {
    TablePlan plan = requireNonNull(find(change));
    byte[] wanted =
        hasUndeclaredNull(plan.schema, change)
            ? ours
            : requireNonNull(plan.messages.get(change.op()))
                .with(rowOf(plan, change, way -> way.stocks))
                .write(change, bounds, out);
    return Arrays.equals(wanted, stocks)
        ? Optional.empty()
        : Optional.of(
            JsonDifference.column(
                new String(wanted, UTF_8),
                new String(stocks, UTF_8),
                plan.schema.getColumnNames()));
  }
}
