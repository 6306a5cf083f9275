package io.schemacache.internal.declared;

import io.debezium.util.HexConverter;
import io.schemacache.internal.output.event.row.ColumnConverters;
import io.schemacache.internal.output.event.row.RowKind;
import io.schemacache.internal.output.event.row.ValueDependence;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.data.GenericArrayData;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.DecimalType;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Finds the way from a column of Debezium's to its declared type, if there is one. */
final class ValueConversions {
  private static final ValueConversion BOOLEAN =
      ValueConversion.asStock(RowKind.BOOLEAN, DataTypes.BOOLEAN(), value -> value);
  private static final ValueConversion STRING =
      ValueConversion.asStock(RowKind.STRING, DataTypes.STRING(), ValueConversions::text);
  private static final ValueConversion DIGITS =
      ValueConversion.asStock(
          RowKind.DECIMAL_AS_STRING, DataTypes.STRING(), ValueConversions::text);
  private static final ValueConversion BYTES =
      ValueConversion.asStock(RowKind.BINARY, DataTypes.BYTES(), ValueConversions::bytes);

  /** No member of a SET has a comma. */
  private static final ValueConversion SET =
      ValueConversion.corrected(
          DataTypes.ARRAY(DataTypes.STRING()),
          value ->
              new GenericArrayData(
                  value.equals("")
                      ? new Object[0]
                      : Stream.of(((String) value).split(",", -1))
                          .map(ValueConversions::text)
                          .toArray()));

  private final DeclarationRules rules;
  private final ColumnConverters delegate;
  private final NumberConversions numbers;

  ValueConversions(DeclarationRules rules, ColumnConverters delegate) {
    this.rules = rules;
    this.delegate = delegate;
    this.numbers = new NumberConversions(rules);
  }

  /** Returns a schema's logical type, or else its plain one, such as {@code INT32}. */
  static String nameOf(Schema column) {
    return column.name() == null ? column.type().name() : column.name();
  }

  /** Returns null if the declared type cannot hold such values. */
  @Nullable ValueConversion between(Schema from, DataType to) {
    switch (to.getTypeRoot()) {
      case BOOLEAN:
        return from.type() == Schema.Type.BOOLEAN ? BOOLEAN : numbers.between(from, to);
      case CHAR:
      case VARCHAR:
        return toText(from);
      case BINARY:
      case VARBINARY:
        return toBytes(from);
      case DATE:
      case TIME_WITHOUT_TIME_ZONE:
      case TIMESTAMP_WITHOUT_TIME_ZONE:
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
        return TimeConversions.between(from, to);
      case ARRAY:
        if (io.debezium.data.EnumSet.LOGICAL_NAME.equals(from.name())) {
          return to.getChildren().get(0).is(DataTypeRoot.VARCHAR) ? SET : null;
        }
        ValueConversion element =
            from.type() == Schema.Type.ARRAY
                ? between(from.valueSchema(), to.getChildren().get(0))
                : null;
        return element == null ? null : element.ofEach();
      case MAP:
        return from.type() == Schema.Type.MAP
            ? ValueConversion.byDelegate(to, delegate.converterFor(to))
            : null;
      default:
        return numbers.between(from, to);
    }
  }

  private @Nullable ValueConversion toText(Schema from) {
    if (nameOf(from).startsWith("io.debezium.data.geometry.")) {
      return ValueConversion.byDelegate(
          DataTypes.STRING(), delegate.converterFor(DataTypes.STRING()));
    }
    if (Decimal.LOGICAL_NAME.equals(from.name())) {
      return NumberConversions.precisionOf(from) > DecimalType.MAX_PRECISION
          ? DIGITS
          : ValueConversion.corrected(
              DataTypes.STRING(), value -> text(((BigDecimal) value).toPlainString()));
    }
    if (ValueDependence.isZonedTimestamp(from)) {
      return ValueConversion.corrected(DataTypes.STRING(), ValueConversions::text);
    }
    return from.type() == Schema.Type.STRING ? STRING : null;
  }

  private @Nullable ValueConversion toBytes(Schema from) {
    if (from.type() == Schema.Type.BYTES) {
      return Decimal.LOGICAL_NAME.equals(from.name()) ? null : BYTES;
    }
    switch (from.type() == Schema.Type.STRING ? rules.binaryMode : "") {
      case "base64":
        return ValueConversion.corrected(
            DataTypes.BYTES(), value -> Base64.getDecoder().decode((String) value));
      case "hex":
        return ValueConversion.corrected(
            DataTypes.BYTES(), value -> HexConverter.convertFromHex((String) value));
      default:
        return null;
    }
  }

  private static Object text(Object value) {
    return BinaryStringData.fromString(value.toString());
  }

  private static Object bytes(Object value) {
    if (value instanceof byte[]) {
      return value;
    }
    byte[] bytes = new byte[((ByteBuffer) value).remaining()];
    ((ByteBuffer) value).duplicate().get(bytes);
    return bytes;
  }
}
