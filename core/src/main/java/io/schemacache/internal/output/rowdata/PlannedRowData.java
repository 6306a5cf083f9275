package io.schemacache.internal.output.rowdata;

import io.debezium.data.Envelope;
import io.schemacache.internal.output.ByteBuffers;
import io.schemacache.internal.output.PlannedDeserializer;
import io.schemacache.internal.plan.HandOver;
import io.schemacache.internal.plan.Plan;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reflect.StructValues;
import io.schemacache.internal.row.RowBuffer;
import io.schemacache.internal.runtime.Subtask;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.apache.flink.cdc.debezium.table.RowDataDebeziumDeserializeSchema;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Gives the rows of a SQL table's {@code RowDataDebeziumDeserializeSchema} as binary rows, which
 * Flink copies and sends cheaply. A row that one could not hold is a row of objects, as stock's
 * are. Stock's code adds the metadata columns.
 */
@SuppressWarnings("serial")
public final class PlannedRowData
    extends PlannedDeserializer<RowData, PlannedRowData.Sources, List<RowData>> {
  private static final Object[] NO_VALUES = {};

  /** For each declared column, its place in the struct, or -1, and its way. */
  static final class Sources extends Plan {
    final int[] sources;
    final SqlColumn.Kind[] kinds;

    Sources(int[] sources, SqlColumn.Kind[] kinds) {
      this.sources = sources;
      this.kinds = kinds;
    }

    @Override
    public long bytes() {
      return 64 + 12L * sources.length;
    }
  }

  private final RowDataDebeziumDeserializeSchema stock;

  /** A copy of it that gives the table's own columns, for comparisons. */
  private final RowDataDebeziumDeserializeSchema withoutMetadata;

  private final Method stocksEmit =
      Fields.method(
          RowDataDebeziumDeserializeSchema.class,
          "emit",
          SourceRecord.class,
          RowData.class,
          Collector.class);
  public final boolean givesOldImages;
  private final LogicalType[] types;
  private final SqlColumn[] columns;
  private final RowBuffer buffer = new RowBuffer();
  private final SqlKey key;

  public PlannedRowData(RowDataDebeziumDeserializeSchema stock, Subtask subtask)
      throws ReflectiveOperationException {
    super(stock, subtask, "SQL");
    this.stock = stock;
    this.key = new SqlKey(subtask.options.sqlKey());
    this.withoutMetadata = Copies.shallow(stock, RowDataDebeziumDeserializeSchema.class);
    for (java.lang.reflect.Field flag :
        RowDataDebeziumDeserializeSchema.class.getDeclaredFields()) {
      if (flag.getName().matches("hasMetadata|appendOnly")) {
        Fields.write(withoutMetadata, flag.getName(), false);
      }
    }
    this.givesOldImages =
        Fields.read(stock, "changelogMode", DebeziumChangelogMode.class)
            == DebeziumChangelogMode.ALL;
    Object row = notNull(Fields.read(stock, "physicalConverter", Object.class));
    String[] names = captured(row, String[].class);
    DeserializationRuntimeConverter[] converters =
        captured(row, DeserializationRuntimeConverter[].class);
    // The metadata columns follow the table's own.
    this.types =
        ((InternalTypeInfo<?>) stock.getProducedType())
            .toLogicalType()
            .getChildren()
            .subList(0, names.length)
            .toArray(new LogicalType[0]);
    this.columns = new SqlColumn[names.length];
    for (int i = 0; i < names.length; i++) {
      columns[i] = new SqlColumn(names[i], i, types[i], notNull(converters[i]));
    }
  }

  public List<String> columnNames() {
    return Stream.of(columns).map(column -> column.name).collect(Collectors.toList());
  }

  @Override
  protected Sources planSchemaOf(SourceRecord record) throws HandOver {
    Field image = record.valueSchema().field(Envelope.FieldName.AFTER);
    if (image == null) {
      throw unusualRecord();
    }
    Sources plan = new Sources(new int[columns.length], new SqlColumn.Kind[columns.length]);
    for (int i = 0; i < columns.length; i++) {
      Field field = image.schema().field(columns[i].name);
      plan.sources[i] = field == null ? -1 : field.index();
      plan.kinds[i] = field == null ? SqlColumn.Kind.CONVERTED : columns[i].kindFor(field.schema());
    }
    return plan;
  }

  @Override
  protected List<RowData> run(Sources plan, SourceRecord record, boolean compared)
      throws Exception {
    Struct change = (Struct) record.value();
    switch (Envelope.operationFor(record)) {
      case READ:
      case CREATE:
        return Collections.singletonList(row(plan, change, RowKind.INSERT, null));
      case DELETE:
        return Collections.singletonList(row(plan, change, RowKind.DELETE, null));
      case UPDATE:
        RowData after = row(plan, change, RowKind.UPDATE_AFTER, null);
        return givesOldImages
            ? Arrays.asList(row(plan, change, RowKind.UPDATE_BEFORE, after), after)
            : Collections.singletonList(after);
      default:
        throw unusualRecord();
    }
  }

  @Override
  protected long sizeOf(List<RowData> rows) {
    return rows.stream()
        .filter(BinaryRowData.class::isInstance)
        .mapToLong(row -> ((BinaryRowData) row).getSizeInBytes())
        .sum();
  }

  @Override
  protected List<RowData> byStock(SourceRecord record, boolean sampled) throws Exception {
    List<RowData> stocks = new ArrayList<>();
    ByteBuffers buffers = new ByteBuffers(record.value());
    try {
      withoutMetadata.deserialize(record, new ListCollector<>(stocks));
    } finally {
      buffers.rewind();
    }
    return stocks;
  }

  @Override
  protected Optional<String> difference(
      SourceRecord record, List<RowData> ours, List<RowData> stocks) {
    for (int i = 0; i < Math.min(ours.size(), stocks.size()); i++) {
      RowData row = ours.get(i);
      RowData other =
          row instanceof BinaryRowData
              ? new RowDataSerializer(types).toBinaryRow(stocks.get(i))
              : stocks.get(i);
      if (!row.equals(other)) {
        return Optional.of(
            Stream.of(columns)
                .filter(column -> column.differs(row, other))
                .findFirst()
                .map(column -> "column " + column.name)
                .orElse("outside the columns"));
      }
    }
    return ours.size() == stocks.size() ? Optional.empty() : Optional.of("the number of rows");
  }

  @Override
  protected void emit(List<RowData> rows, SourceRecord record, Collector<RowData> out) {
    key.check(record);
    for (RowData row : rows) {
      Forwarding.invoke(stocksEmit, stock, record, row, out);
    }
  }

  @Override
  protected void emitByStock(SourceRecord record, Collector<RowData> out) throws Exception {
    key.check(record);
    stock.deserialize(record, out);
  }

  /** Takes the row of an UPDATE's new image, if this is to be that of its old one. */
  private RowData row(Sources plan, Struct change, RowKind kind, @Nullable RowData after)
      throws Exception {
    Struct image = image(change, kind);
    BinaryRowData other = after instanceof BinaryRowData ? (BinaryRowData) after : null;
    try {
      buffer.start(columns.length);
      buffer.setHeader(kind.toByteValue());
      Object[] done =
          other == null ? NO_VALUES : StructValues.of(image(change, other.getRowKind()));
      if (!writeBinary(plan, image, done, other)) {
        return objects(plan, image, kind);
      }
      byte[] bytes = buffer.finish();
      BinaryRowData row = new BinaryRowData(columns.length);
      row.pointTo(MemorySegmentFactory.wrap(bytes), 0, bytes.length);
      return row;
    } finally {
      buffer.forget();
    }
  }

  /** The log's plans give both images one object for an unchanged value, whose bytes are copied. */
  private boolean writeBinary(
      Sources plan, Struct image, Object[] done, @Nullable BinaryRowData other) throws Exception {
    Object[] values = StructValues.of(image);
    List<Field> fields = image.schema().fields();
    for (int i = 0; i < columns.length; i++) {
      int source = plan.sources[i];
      boolean fits;
      if (source < 0 || values[source] == null) {
        fits = columns[i].writeNull(buffer);
      } else if (other != null && done[source] == values[source]) {
        fits = columns[i].repeat(buffer, other);
      } else {
        fits = columns[i].write(buffer, plan.kinds[i], values[source], fields.get(source));
      }
      if (!fits) {
        return false;
      }
    }
    return true;
  }

  private RowData objects(Sources plan, Struct image, RowKind kind) throws Exception {
    Object[] values = StructValues.of(image);
    List<Field> fields = image.schema().fields();
    GenericRowData row = new GenericRowData(kind, columns.length);
    for (int i = 0; i < columns.length; i++) {
      int source = plan.sources[i];
      if (source >= 0 && values[source] != null) {
        row.setField(i, columns[i].convert(plan.kinds[i], values[source], fields.get(source)));
      }
    }
    return row;
  }

  private static Struct image(Struct change, RowKind kind) throws HandOver {
    boolean isNew = kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER;
    Struct image =
        (Struct) change.get(isNew ? Envelope.FieldName.AFTER : Envelope.FieldName.BEFORE);
    if (image == null) {
      throw unusualRecord();
    }
    return image;
  }

  /** Stock wraps each converter in one that lets NULL pass. */
  private static DeserializationRuntimeConverter notNull(Object nullable)
      throws ReflectiveOperationException {
    return captured(nullable, DeserializationRuntimeConverter.class);
  }

  private static <T> T captured(Object converter, Class<T> type)
      throws ReflectiveOperationException {
    return Fields.captured(converter, type)
        .orElseThrow(() -> new NoSuchFieldException("A converter has no " + type.getTypeName()));
  }
}
