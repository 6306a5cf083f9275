package io.schemacache.pipeline.transform;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.testkit.TransformOperators;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.cdc.common.data.DateData;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.source.SupportedMetadataColumn;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DecimalType;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.flink.cdc.common.utils.SchemaUtils;
import org.apache.flink.cdc.runtime.operators.transform.PostTransformOperator;
import org.apache.flink.cdc.runtime.operators.transform.PostTransformOperatorBuilder;
import org.apache.flink.cdc.runtime.typeutils.BinaryRecordDataGenerator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs one table's changes through stock's transform operator, or through ours around it. */
final class Transform {
  static final TableId TABLE = TableId.tableId("shop", "t");

  private final Schema schema;
  private final List<String[]> rules = new ArrayList<>();
  private final List<Tuple3<String, String, Map<String, String>>> functions = new ArrayList<>();

  Transform(Schema schema) {
    this.schema = schema;
  }

  Transform rule(String projection, String filter) {
    return rule(projection, filter, null);
  }

  Transform rule(String projection, String filter, String converter) {
    rules.add(new String[] {projection, filter, converter});
    return this;
  }

  Transform function(String name, Class<?> type) {
    functions.add(Tuple3.of(name, type.getName(), Map.of()));
    return this;
  }

  /** Takes a text for a decimal, a date or a timestamp. */
  static RecordData row(Schema schema, Object... values) {
    Object[] internal = new Object[values.length];
    for (int i = 0; i < values.length; i++) {
      DataType type = schema.getColumns().get(i).getType();
      internal[i] =
          !(values[i] instanceof String text)
              ? values[i]
              : switch (type.getTypeRoot()) {
                case DECIMAL ->
                    DecimalData.fromBigDecimal(
                        new BigDecimal(text),
                        ((DecimalType) type).getPrecision(),
                        ((DecimalType) type).getScale());
                case DATE -> DateData.fromLocalDate(LocalDate.parse(text));
                case TIMESTAMP_WITHOUT_TIME_ZONE ->
                    TimestampData.fromLocalDateTime(LocalDateTime.parse(text));
                default -> BinaryStringData.fromString(text);
              };
    }
    return new BinaryRecordDataGenerator((RowType) schema.toRowDataType()).generate(internal);
  }

  DataChangeEvent insert(Object... values) {
    return DataChangeEvent.insertEvent(TABLE, row(schema, values));
  }

  /** Returns the events that come out. Ours compares each row with what stock's writer makes. */
  List<Event> run(boolean ours, List<? extends Event> changes) throws Exception {
    List<Event> events = new ArrayList<>();

    OneInputStreamOperator<Event, Event> stock = stock();
    OneInputStreamOperator<Event, Event> operator =
        ours ? new PlannedTransform(stock, CacheOptions.DEFAULTS.withVerifyEvery(1)) : stock;
    TransformOperators.open(stock, operator, events::add);
    operator.processElement(new StreamRecord<>(new CreateTableEvent(TABLE, schema)));
    for (Event change : changes) {
      operator.processElement(new StreamRecord<>(change));
    }
    if (ours) {
      assertThat(
              Fields.read(Fields.read(operator, "rows", Object.class), "projector", Projector.class)
                  .handedOverTables())
          .isEmpty();
    }
    return events;
  }

  /** Returns each change as in {@code UPDATE [1, a] [1, b]}. */
  List<String> texts(boolean ours, Event... changes) throws Exception {
    List<String> texts = new ArrayList<>();
    Schema declared = null;
    for (Event event : run(ours, List.of(changes))) {
      if (event instanceof DataChangeEvent change) {
        Schema now = declared;
        texts.add(
            change.op()
                + Stream.of(change.before(), change.after())
                    .filter(Objects::nonNull)
                    .map(row -> " " + cells(now, row))
                    .collect(Collectors.joining()));
      } else {
        declared =
            event instanceof CreateTableEvent create
                ? create.getSchema()
                : SchemaUtils.applySchemaChangeEvent(declared, (SchemaChangeEvent) event);
      }
    }
    return texts;
  }

  static List<Object> cells(Schema schema, RecordData row) {
    return IntStream.range(0, row.getArity())
        .mapToObj(
            i ->
                RecordData.createFieldGetter(schema.getColumns().get(i).getType().nullable(), i)
                    .getFieldOrNull(row))
        .toList();
  }

  /** The fullest method that adds a rule has one more parameter in 3.6. */
  private OneInputStreamOperator<Event, Event> stock() throws Exception {
    PostTransformOperatorBuilder builder =
        PostTransformOperator.newBuilder().addTimezone("UTC").addUdfFunctions(functions);
    Method add =
        Stream.of(PostTransformOperatorBuilder.class.getMethods())
            .filter(method -> method.getName().equals("addTransform"))
            .max(Comparator.comparing(Method::getParameterCount))
            .orElseThrow();
    for (String[] rule : rules) {
      Object[] arguments =
          Arrays.copyOf(new Object[] {TABLE.toString(), rule[0], rule[1]}, add.getParameterCount());
      arguments[arguments.length - 2] = rule[2];
      arguments[arguments.length - 1] = new SupportedMetadataColumn[0];
      add.invoke(builder, arguments);
    }
    return builder.build();
  }
}
