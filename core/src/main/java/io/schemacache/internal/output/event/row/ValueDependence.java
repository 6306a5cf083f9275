package io.schemacache.internal.output.event.row;

import io.debezium.data.VariableScaleDecimal;
import io.debezium.time.ZonedTimestamp;
import java.time.DateTimeException;
import java.time.Instant;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Where stock's type inference looks at a column's value, and not just at its schema. */
public final class ValueDependence {
  private ValueDependence() {}

  /** Inference parses this column's text, for its precision, and throws if that fails. */
  public static boolean isZonedTimestamp(Schema column) {
    return column.type() == Schema.Type.STRING && ZonedTimestamp.SCHEMA_NAME.equals(column.name());
  }

  /**
   * Whether the next value of a struct column could give another type, or an exception. That holds
   * for every struct but those that inference maps to a scalar unseen, as it does geometry.
   *
   * @param inferred the type that one value gave, or null if the row type omits the column
   */
  public static boolean isUnpredictableStruct(Schema column, @Nullable DataType inferred) {
    if (column.type() != Schema.Type.STRUCT) {
      return false;
    }
    return inferred == null
        || inferred.getTypeRoot() == DataTypeRoot.ROW
        || VariableScaleDecimal.LOGICAL_NAME.equals(column.name())
        || !column.fields().stream()
            .map(Field::schema)
            .allMatch(field -> field.type().isPrimitive() && !isZonedTimestamp(field));
  }

  /** For a NULL, inference parses the column's default instead. Returns whether that throws. */
  static boolean failsOnNull(Schema column) {
    if (!isZonedTimestamp(column) || column.defaultValue() == null) {
      return false;
    }
    try {
      ZonedTimestamp.FORMATTER.parse((String) column.defaultValue(), Instant::from);
      return false;
    } catch (DateTimeException e) {
      return true;
    }
  }
}
