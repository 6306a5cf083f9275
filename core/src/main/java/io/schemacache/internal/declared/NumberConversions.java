package io.schemacache.internal.declared;

import io.schemacache.internal.output.event.row.RowKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.DecimalType;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The ways to a declared number. Each gives the exact value, or says that it does not fit. */
final class NumberConversions {
  private static final ValueConversion SHORT =
      ValueConversion.asStock(RowKind.SHORT, DataTypes.SMALLINT(), value -> value);
  private static final ValueConversion INT =
      ValueConversion.asStock(RowKind.INT, DataTypes.INT(), value -> value);
  private static final ValueConversion LONG =
      ValueConversion.asStock(RowKind.LONG, DataTypes.BIGINT(), value -> value);
  private static final ValueConversion FLOAT =
      ValueConversion.asStock(RowKind.FLOAT, DataTypes.FLOAT(), value -> value);
  private static final ValueConversion DOUBLE =
      ValueConversion.asStock(RowKind.DOUBLE, DataTypes.DOUBLE(), value -> value);

  // Debezium has a short for each of these, whose first byte is the declared value.
  private static final ValueConversion TINYINT =
      SHORT.onlyIf(value -> (Short) value == ((Short) value).byteValue());
  private static final ValueConversion BIT = SHORT.onlyIf(value -> ((Short) value & ~1) == 0);

  /** A double keeps any decimal of this many digits. */
  private static final int DIGITS_OF_A_DOUBLE = 15;

  private static final BigDecimal TWO_TO_THE_64 = new BigDecimal(BigInteger.ONE.shiftLeft(64));

  private final DeclarationRules rules;

  /** Shared by all columns of a type, of which there are under 800. */
  private final Map<DataType, ValueConversion> decimals = new HashMap<>();

  NumberConversions(DeclarationRules rules) {
    this.rules = rules;
  }

  /** Debezium gives none for a BIGINT UNSIGNED or for money. */
  static int precisionOf(Schema decimal) {
    return Integer.parseInt(decimal.parameters().getOrDefault("connect.decimal.precision", "20"));
  }

  @Nullable ValueConversion between(Schema from, DataType to) {
    String name = ValueConversions.nameOf(from);
    String type =
        name.equals(io.debezium.time.Year.SCHEMA_NAME)
                || name.equals(io.debezium.time.MicroDuration.SCHEMA_NAME)
            ? from.type().name()
            : name;
    switch (to.getTypeRoot()) {
      case BOOLEAN:
        return type.equals("INT16") ? (rules.numbersAreBooleans ? TINYINT : BIT) : null;
      case TINYINT:
        return type.equals("INT16") ? TINYINT : exactly(type, to, BigDecimal::byteValueExact);
      case SMALLINT:
        return type.equals("INT16") ? SHORT : exactly(type, to, BigDecimal::shortValueExact);
      case INTEGER:
        return type.equals("INT32") ? INT : exactly(type, to, BigDecimal::intValueExact);
      case BIGINT:
        return type.equals("INT64") ? LONG : exactly(type, to, BigDecimal::longValueExact);
      case FLOAT:
        return type.equals("FLOAT64")
            ? ValueConversion.corrected(to, value -> ((Double) value).floatValue())
                .onlyIf(value -> value.equals((double) ((Double) value).floatValue()))
            : type.equals("FLOAT32") ? FLOAT : null;
      case DOUBLE:
        return type.equals("FLOAT32")
            ? ValueConversion.corrected(to, value -> ((Float) value).doubleValue())
            : type.equals("FLOAT64") ? DOUBLE : null;
      case DECIMAL:
        return toDecimal(from, type, (DecimalType) to);
      default:
        return null;
    }
  }

  private @Nullable ValueConversion toDecimal(Schema from, String type, DecimalType to) {
    int precision = to.getPrecision();
    int scale = to.getScale();
    if (type.equals(Decimal.LOGICAL_NAME)
        && Integer.toString(scale).equals(from.parameters().get(Decimal.SCALE_FIELD))
        && precisionOf(from) <= precision
        && DecimalData.isCompact(precisionOf(from)) == DecimalData.isCompact(precision)) {
      return decimals.computeIfAbsent(
          DataTypes.DECIMAL(precision, scale),
          key ->
              ValueConversion.asStock(
                  DecimalData.isCompact(precision) ? RowKind.COMPACT_DECIMAL : RowKind.WIDE_DECIMAL,
                  key,
                  value -> DecimalData.fromBigDecimal((BigDecimal) value, precision, scale)));
    }
    boolean wraps = rules.wrapsUnsigned && type.equals("INT64") && precision == 20 && scale == 0;
    return exactly(
        type.equals("STRING") || (type.equals("FLOAT64") && precision <= DIGITS_OF_A_DOUBLE)
            ? Decimal.LOGICAL_NAME
            : type,
        to,
        number -> {
          BigDecimal scaled =
              (wraps && number.signum() < 0 ? number.add(TWO_TO_THE_64) : number)
                  .setScale(scale, RoundingMode.UNNECESSARY);
          if (scaled.precision() > precision) {
            throw new ArithmeticException();
          }
          return DecimalData.fromBigDecimal(scaled, precision, scale);
        });
  }

  /** Takes a function that throws {@link ArithmeticException} for a number that does not fit. */
  private static @Nullable ValueConversion exactly(
      String from, DataType to, Function<BigDecimal, Object> narrowing) {
    if (!from.startsWith("INT") && !from.equals(Decimal.LOGICAL_NAME)) {
      return null;
    }
    Function<Object, Object> converter = value -> narrowing.apply(new BigDecimal(value.toString()));
    return ValueConversion.corrected(to.nullable(), converter)
        .onlyIf(
            value -> {
              try {
                return converter.apply(value) != null;
              } catch (ArithmeticException | NumberFormatException e) {
                return false;
              }
            });
  }
}
