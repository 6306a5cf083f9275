package io.schemacache.internal.output.event.row;

import io.schemacache.HandOverReason;
import io.schemacache.internal.cache.SchemaTraits;
import io.schemacache.internal.plan.HandOver;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.cdc.common.types.DataField;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;

/** Decides, once per schema, how each column is written. For one thread at a time. */
public final class RowPlanner {
  private final ColumnConverters converters;
  private final Set<Capability> capabilities;

  /** The directly written columns. There are under 2,000: two for each decimal type, and a few. */
  private final Map<RowKind, Map<DataType, Column>> shared = new EnumMap<>(RowKind.class);

  /** Creates a planner that blocks every schema with a kind of column that is no capability. */
  public RowPlanner(ColumnConverters converters, Set<Capability> capabilities) {
    this.converters = converters;
    this.capabilities = capabilities;
  }

  /**
   * Whether a plan stays right for as long as the schema lives. An array's or map's elements may be
   * mutable, as those of an array of enums are, since the encoder checks them per row.
   */
  public static boolean isSettled(Schema row) {
    if (row.getClass() != ConnectSchema.class) {
      return false;
    }
    for (Field field : row.fields()) {
      Schema column = field.schema();
      if (!SchemaTraits.isImmutable(column)
          && !(column.getClass() == ConnectSchema.class && isCollection(column))) {
        return false;
      }
    }
    return true;
  }

  /** Plans a row schema, given the type that the deserializer inferred for one of its rows. */
  public RowPlan plan(Schema schema, DataType inferred) {
    if (!(inferred instanceof RowType)) {
      return new RowPlan(
          new HandOver(HandOverReason.UNSUPPORTED_COLUMN, "its type is not a row"), null);
    }
    List<DataField> fields = ((RowType) inferred).getFields();
    Column[] columns = new Column[fields.size()];
    int[] sources = new int[columns.length];
    int[] unsettled = RowPlan.NONE;
    boolean[] covered = new boolean[schema.fields().size()];
    for (int i = 0; i < columns.length; i++) {
      DataType type = fields.get(i).getType();
      Field source = schema.field(fields.get(i).getName());
      if (source == null || !isSupported(schema, source, type)) {
        return blocked(HandOverReason.UNSUPPORTED_COLUMN, fields.get(i).getName());
      }
      RowKind kind = RowKind.of(source.schema(), type);
      columns[i] = column(source.schema(), type, kind);
      if (!isTrusted(source.schema(), kind, columns[i].kind)) {
        return blocked(HandOverReason.SELF_CHECK_FAILED, source.name());
      }
      if (isUnsettledCollection(source.schema())) {
        unsettled = Arrays.copyOf(unsettled, unsettled.length + 1);
        unsettled[unsettled.length - 1] = i;
      }
      sources[i] = source.index();
      covered[source.index()] = true;
    }
    // A custom inference may drop a column after the stock code that it extends has looked at it.
    for (Field source : schema.fields()) {
      if (!covered[source.index()]
          && (ValueDependence.isZonedTimestamp(source.schema())
              || ValueDependence.isUnpredictableStruct(source.schema(), null)
              || isUnsettledCollection(source.schema()))) {
        return blocked(HandOverReason.UNSUPPORTED_COLUMN, source.name());
      }
    }
    return new RowPlan(columns, sources, unsettled, null);
  }

  /** Plans a declared table, given each column and its position in the struct. */
  public RowPlan plan(Layout layout, List<Column> columns, int[] sources) {
    for (int i = 0; i < sources.length; i++) {
      if (!capabilities.contains(columns.get(i).kind)) {
        return new RowPlan(
            new HandOver(
                HandOverReason.SELF_CHECK_FAILED, "column " + layout.type().getFieldNames().get(i)),
            layout);
      }
    }
    return new RowPlan(columns.toArray(new Column[0]), sources, RowPlan.NONE, layout);
  }

  /** Returns a column that is written directly, or else through this converter. */
  public Column column(RowKind kind, DataType type, DeserializationRuntimeConverter converter) {
    return kind == RowKind.CONVERTED
        ? new Column(kind, type, false, converter)
        : direct(kind, type);
  }

  private static RowPlan blocked(HandOverReason reason, String column) {
    return new RowPlan(new HandOver(reason, "column " + column), null);
  }

  private static boolean isCollection(Schema column) {
    return column.type() == Schema.Type.ARRAY || column.type() == Schema.Type.MAP;
  }

  private static boolean isUnsettledCollection(Schema column) {
    return isCollection(column) && !SchemaTraits.isImmutable(column);
  }

  private static boolean isSupported(Schema row, Field source, DataType type) {
    return row.fields().get(source.index()).name().equals(source.name())
        && !ValueDependence.isUnpredictableStruct(source.schema(), type)
        && !hasRow(type);
  }

  private static boolean hasRow(DataType type) {
    return type.is(DataTypeRoot.ROW)
        || ((type.is(DataTypeRoot.ARRAY) || type.is(DataTypeRoot.MAP))
            && type.getChildren().stream().anyMatch(RowPlanner::hasRow));
  }

  /** A plan fixes a zoned timestamp's precision, which is safe only where its kind passed. */
  private boolean isTrusted(Schema schema, RowKind natural, RowKind planned) {
    return capabilities.contains(natural)
        && capabilities.contains(planned)
        && (capabilities.contains(RowKind.ZONED_TIMESTAMP)
            || !ValueDependence.isZonedTimestamp(schema));
  }

  private Column column(Schema schema, DataType type, RowKind kind) {
    boolean failsOnNull = ValueDependence.failsOnNull(schema);
    if (kind == RowKind.CONVERTED || converters.isCustom(schema, type)) {
      return new Column(RowKind.CONVERTED, type, failsOnNull, converters.converterFor(type));
    }
    return failsOnNull ? new Column(kind, type, true, null) : direct(kind, type);
  }

  private Column direct(RowKind kind, DataType type) {
    Map<DataType, Column> ofKind = shared.computeIfAbsent(kind, key -> new HashMap<>());
    // Only a decimal's type says more to the encoder than its kind does.
    DataType key = type.is(DataTypeRoot.DECIMAL) ? type : null;
    return ofKind.computeIfAbsent(key, any -> new Column(kind, type, false, null));
  }
}
