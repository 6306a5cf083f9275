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
final class Conversion {
  /** The row encoder's direct way, or {@link RowKind#CONVERTED}. */
  final RowKind kind;

  /** The type by which the converter's result is written. It has the declared type's layout. */
  final DataType type;

  /** Takes a value that is not null, and that fits. */
  final DeserializationRuntimeConverter converter;

  /** Whether stock writes the same bytes. */
  final boolean isStocks;

  /** Null if every value fits the declared type. */
  final @Nullable Predicate<Object> fits;

  private Conversion(
      RowKind kind,
      DataType type,
      DeserializationRuntimeConverter converter,
      boolean isStocks,
      @Nullable Predicate<Object> fits) {
    this.kind = kind;
    this.type = type;
    this.converter = converter;
    this.isStocks = isStocks;
    this.fits = fits;
  }

  static Conversion asStock(RowKind kind, DataType type, Function<Object, Object> converter) {
    return new Conversion(kind, type, adapt(converter), true, null);
  }

  static Conversion byDelegate(DataType type, DeserializationRuntimeConverter converter) {
    return new Conversion(RowKind.CONVERTED, type, converter, true, null);
  }

  static Conversion corrected(DataType type, Function<Object, Object> converter) {
    return new Conversion(RowKind.CONVERTED, type, adapt(converter), false, null);
  }

  Conversion onlyIf(Predicate<Object> test) {
    return new Conversion(kind, type, converter, isStocks, test);
  }

  /** Returns the conversion of a list of such values. */
  Conversion ofEach() {
    DeserializationRuntimeConverter each = converter;
    Predicate<Object> test = fits;
    return new Conversion(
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
        isStocks,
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
