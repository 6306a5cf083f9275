package io.schemacache.internal.declared;

import io.schemacache.internal.output.event.row.RowKind;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.flink.cdc.common.data.GenericArrayData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.jspecify.annotations.Nullable;

/** How the values of one Connect schema are written as one declared type. Immutable. */
final class ValueConversion {
  /** The row encoder's direct way, or {@link RowKind#CONVERTED}. */
  final RowKind kind;

  /** The type by which the converter's result is written. It has the declared type's layout. */
  final DataType type;

  /** Takes a value that is not null, and that fits. */
  final DeserializationRuntimeConverter converter;

  /** Whether stock writes the same bytes. */
  final boolean sameAsStock;

  /** Null if every value fits the declared type. */
  final @Nullable Predicate<Object> fits;

  private ValueConversion(
      RowKind kind,
      DataType type,
      DeserializationRuntimeConverter converter,
      boolean sameAsStock,
      @Nullable Predicate<Object> fits) {
    this.kind = kind;
    this.type = type;
    this.converter = converter;
    this.sameAsStock = sameAsStock;
    this.fits = fits;
  }

  static ValueConversion asStock(RowKind kind, DataType type, Function<Object, Object> converter) {
    return new ValueConversion(kind, type, adapt(converter), true, null);
  }

  static ValueConversion byDelegate(DataType type, DeserializationRuntimeConverter converter) {
    return new ValueConversion(RowKind.CONVERTED, type, converter, true, null);
  }

  static ValueConversion corrected(DataType type, Function<Object, Object> converter) {
    return new ValueConversion(RowKind.CONVERTED, type, adapt(converter), false, null);
  }

  ValueConversion onlyIf(Predicate<Object> test) {
    return new ValueConversion(kind, type, converter, sameAsStock, test);
  }

  /** Returns the conversion of a list of such values. */
  ValueConversion ofEach() {
    DeserializationRuntimeConverter each = converter;
    Predicate<Object> test = fits;
    return new ValueConversion(
        RowKind.CONVERTED,
        DataTypes.ARRAY(type),
        new DeserializationRuntimeConverter() {
          private static final long serialVersionUID = 1L;

          @Override
          public Object convert(Object list, org.apache.kafka.connect.data.Schema schema)
              throws Exception {
            Object[] elements = ((List<?>) list).toArray();
            for (int i = 0; i < elements.length; i++) {
              if (elements[i] != null) {
                elements[i] = each.convert(elements[i], schema.valueSchema());
              }
            }
            return new GenericArrayData(elements);
          }
        },
        sameAsStock,
        test == null
            ? null
            : list -> ((List<?>) list).stream().filter(Objects::nonNull).allMatch(test));
  }

  /** A serializable lambda would name Schema in text, which the shaded jars do not relocate. */
  private static DeserializationRuntimeConverter adapt(Function<Object, Object> converter) {
    return new DeserializationRuntimeConverter() {
      private static final long serialVersionUID = 1L;

      @Override
      public Object convert(Object value, org.apache.kafka.connect.data.Schema schema) {
        return converter.apply(value);
      }
    };
  }
}
