package io.schemacache.internal;

import io.schemacache.internal.RowPlan.Obstacle;
import java.util.List;
import java.util.Set;
import org.apache.flink.cdc.common.types.DataField;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;

/** Decides, once per schema, how each column is written. */
public final class RowPlanner {
  private final ColumnConverters converters;
  private final Set<ColumnKind> untrusted;

  /** Creates a planner that blocks every schema with a column of an {@code untrusted} kind. */
  public RowPlanner(ColumnConverters converters, Set<ColumnKind> untrusted) {
    this.converters = converters;
    this.untrusted = untrusted;
  }

  /** Plans a row schema, given the type that the deserializer inferred for one of its rows. */
  public RowPlan plan(Schema schema, DataType inferred) {
    if (!(inferred instanceof RowType)) {
      return RowPlan.blocked(Obstacle.UNSUPPORTED_COLUMN, "its type is not a row");
    }
    List<DataField> fields = ((RowType) inferred).getFields();
    Column[] columns = new Column[fields.size()];
    boolean[] covered = new boolean[schema.fields().size()];
    for (int i = 0; i < columns.length; i++) {
      DataField field = fields.get(i);
      Field source = schema.field(field.getName());
      if (source == null || !isSupported(schema, source, field.getType())) {
        return blocked(Obstacle.UNSUPPORTED_COLUMN, field.getName());
      }
      ColumnKind kind = ColumnKind.of(source.schema(), field.getType());
      columns[i] = column(source, field, kind);
      if (!isTrusted(source.schema(), kind, columns[i].kind)) {
        return blocked(Obstacle.FAILED_SELF_CHECK, field.getName());
      }
      covered[source.index()] = true;
    }
    // A custom inference may drop a column after the stock code that it extends has looked at it.
    for (Field source : schema.fields()) {
      if (!covered[source.index()]
          && (ValueDependence.isZonedTimestamp(source.schema())
              || ValueDependence.isUnpredictableStruct(source.schema(), null))) {
        return blocked(Obstacle.UNSUPPORTED_COLUMN, source.name());
      }
    }
    return RowPlan.of(columns);
  }

  private static RowPlan blocked(Obstacle obstacle, String column) {
    return RowPlan.blocked(obstacle, "column " + column);
  }

  /** Stock's converters for nested types write to its static map, or consume nested buffers. */
  private static boolean isSupported(Schema row, Field source, DataType type) {
    Schema schema = source.schema();
    return row.fields().get(source.index()).name().equals(source.name())
        && schema.type() != Schema.Type.ARRAY
        && schema.type() != Schema.Type.MAP
        && !ValueDependence.isUnpredictableStruct(schema, type)
        && !type.isAnyOf(DataTypeRoot.ROW, DataTypeRoot.ARRAY, DataTypeRoot.MAP);
  }

  /** A plan fixes a zoned timestamp's precision, which is safe only where its kind passed. */
  private boolean isTrusted(Schema schema, ColumnKind natural, ColumnKind planned) {
    return !untrusted.contains(natural)
        && !untrusted.contains(planned)
        && !(ValueDependence.isZonedTimestamp(schema)
            && untrusted.contains(ColumnKind.ZONED_TIMESTAMP));
  }

  private Column column(Field source, DataField field, ColumnKind kind) {
    boolean failsOnNull = ValueDependence.failsOnNull(source.schema());
    if (kind == ColumnKind.CONVERTED || converters.isCustom(source.schema(), field.getType())) {
      return new Column(
          ColumnKind.CONVERTED,
          source.index(),
          failsOnNull,
          field,
          converters.converterFor(field.getType()));
    }
    return new Column(kind, source.index(), failsOnNull, field, null);
  }
}
