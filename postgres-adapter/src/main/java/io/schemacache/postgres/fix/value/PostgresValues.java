package io.schemacache.postgres.fix.value;

import static java.util.Objects.requireNonNull;

import io.debezium.connector.postgresql.PgOid;
import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.PostgresValueConverter;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.UnchangedToastedReplicationMessageColumn;
import io.debezium.data.SpecialValueDecimal;
import io.debezium.jdbc.JdbcValueConverters;
import io.debezium.relational.Column;
import io.debezium.relational.ValueConverter;
import io.debezium.relational.ValueConverterProvider;
import io.schemacache.internal.log.BadValue;
import io.schemacache.internal.log.FixedSchemas;
import io.schemacache.internal.log.TimestampText;
import io.schemacache.internal.log.ValueFixes;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.postgres.text.Times;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.flink.cdc.common.types.DecimalType;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgArray;
import org.postgresql.util.PGInterval;

/**
 * Debezium's converters for Postgres, without the faults that give a wrong value. 3.5 and 3.6 have
 * them. The driver's classes for dates, times and money lose eras, digits and infinities, so the
 * snapshot and the stream both give these types as the server's text.
 */
public final class PostgresValues implements ValueFixes {
  private static final Object UNCHANGED =
      UnchangedToastedReplicationMessageColumn.UNCHANGED_TOAST_VALUE;

  private final ValueConverterProvider stock;
  private final TypeRegistry types;
  private final boolean declared;
  private final boolean widePrecise;
  private final IntPredicate asText;

  private PostgresValues(
      ValueConverterProvider stock,
      PostgresSourceFetchTaskContext context,
      boolean declared,
      IntPredicate asText) {
    this.stock = stock;
    this.asText = asText;
    this.types = context.getDatabaseSchema().getTypeRegistry();
    this.declared = declared;
    this.widePrecise =
        declared
            && context.getDbzConnectorConfig().getDecimalMode()
                == JdbcValueConverters.DecimalMode.PRECISE;
  }

  public static final class Installer {
    final FixedSchemas.Installer schemas = new FixedSchemas.Installer();
    private final boolean declared;
    private final @Nullable StockTypes stockTypes;

    /**
     * Takes whether the rows will be written by their tables' declared types, and the way to those
     * if there is one.
     */
    public Installer(boolean declared, @Nullable StockTypes stockTypes)
        throws ReflectiveOperationException {
      this.declared = declared;
      this.stockTypes = stockTypes;
    }

    /**
     * Returns a test for the types whose values are to be the server's text, because nothing else
     * is declared for them.
     */
    public IntPredicate textTypes(PostgresSourceFetchTaskContext context) {
      StockTypes known = stockTypes;
      return known == null
          ? type -> false
          : type -> known.isText(type, context.getDatabaseSchema().getTypeRegistry());
    }

    /** A chunk and a stream both build a table's schema anew before its first row. */
    public void addTo(PostgresSourceFetchTaskContext context) {
      schemas.install(
          context.getDatabaseSchema(),
          stock -> new PostgresValues(stock, context, declared, textTypes(context)));
    }
  }

  /** Whether a snapshot is to give a column as text. */
  static boolean takesText(Column column) {
    return isTime(column.nativeType())
        || column.nativeType() == PgOid.MONEY
        || (column.nativeType() == PgOid.NUMERIC && isWide(column));
  }

  private static boolean isTime(int type) {
    return type == PgOid.DATE
        || type == PgOid.TIME
        || type == PgOid.TIMETZ
        || type == PgOid.TIMESTAMP
        || type == PgOid.TIMESTAMPTZ;
  }

  /** Whether a numeric has no precision, or one that no DECIMAL has. */
  private static boolean isWide(Column column) {
    return column.length() <= 0 || column.length() > DecimalType.MAX_PRECISION;
  }

  private boolean isDeclaredAsText(Column column) {
    return widePrecise && column.nativeType() == PgOid.NUMERIC && isWide(column);
  }

  @Override
  public Column describe(Column column) {
    // The stream takes a varbit with no limit for one of a single bit.
    Column sized =
        column.nativeType() == PgOid.VARBIT && column.length() <= 0
            ? column.edit().length(Integer.MAX_VALUE).create()
            : asText.test(column.nativeType())
                ? column
                    .edit()
                    .type("text")
                    .nativeType(PgOid.TEXT)
                    .jdbcType(java.sql.Types.VARCHAR)
                    .create()
                : column;
    // NOT NULL is today's, and the log may be older. Debezium would make up a value for a NULL.
    return declared ? sized.edit().optional(true).unsetDefaultValueExpression().create() : sized;
  }

  @Override
  public @Nullable SchemaBuilder schemaBuilder(Column column) {
    if (isDeclaredAsText(column)) {
      return SchemaBuilder.string();
    }
    int type = column.nativeType();
    if (declared
        && (type == PgOid.NUMERIC_ARRAY
            || type == PgOid.BYTEA_ARRAY
            || type == PgOid.INTERVAL_ARRAY)) {
      // Debezium leaves out the last two, though they are declared.
      return SchemaBuilder.array(
          requireNonNull(schemaBuilder(elementOf(column))).optional().build());
    }
    return stock.schemaBuilder(column);
  }

  @Override
  public @Nullable ValueConverter converter(Column column, Field field) {
    ValueConverter plain = stock.converter(column, field);
    ValueConverter fixed =
        field.schema().type() == Schema.Type.ARRAY
            ? array(column, field, plain)
            : scalar(column, field, plain);
    boolean hasPlaceholder =
        field.schema().type() == Schema.Type.STRING || field.schema().type() == Schema.Type.BYTES;
    if (fixed == null || (hasPlaceholder && !Decimal.LOGICAL_NAME.equals(field.schema().name()))) {
      return fixed;
    }
    return cell -> {
      if (cell == UNCHANGED) {
        throw new BadValue(
            "has a large value that an UPDATE left out of the log. Give the table REPLICA IDENTITY FULL, once its publications"
                + " have all of its columns, generated ones too. That does not change what has been logged, so then "
                + Stop.READ_AGAIN
                + ".");
      }
      return fixed.convert(cell);
    };
  }

  /** No DECIMAL holds NaN. */
  @Override
  public boolean meansNull(Object cell) {
    return SpecialValueDecimal.NOT_A_NUMBER.equals(numeric(cell));
  }

  private @Nullable ValueConverter scalar(Column column, Field field, ValueConverter plain) {
    switch (column.nativeType()) {
      case PgOid.DATE:
        return cell ->
            plain.convert(far(cell instanceof String ? Times.date((String) cell) : cell));
      case PgOid.TIMESTAMP:
        return cell ->
            plain.convert(cell instanceof String ? Times.timestamp((String) cell) : cell);
      case PgOid.TIMESTAMPTZ:
        return cell ->
            cell instanceof String
                ? zoned(Times.zonedTimestamp((String) cell), plain)
                : plain.convert(cell);
      case PgOid.INTERVAL:
        boolean counted = field.schema().type() == Schema.Type.INT64;
        return cell ->
            counted && cell instanceof PGInterval
                ? (Object) micros((PGInterval) cell)
                : plain.convert(cell);
      case PgOid.MONEY:
        return cell ->
            cell instanceof String
                ? money((String) cell, field.schema(), plain)
                : plain.convert(cell);
      case PgOid.NUMERIC:
        if (isDeclaredAsText(column)) {
          return PostgresValues::numericText;
        }
        boolean hasNoNaN = field.schema().name() != null;
        return cell ->
            cell != null && hasNoNaN && meansNull(cell) ? null : plain.convert(numeric(cell));
      default:
        // In a snapshot, the driver has read an hstore already.
        return field.schema().type() == Schema.Type.MAP
            ? cell -> cell instanceof Map ? cell : plain.convert(cell)
            : plain;
    }
  }

  /** Debezium's infinite dates are both in the far past. These are the days of its timestamps. */
  private static @Nullable Object far(@Nullable Object date) {
    if (PostgresValueConverter.POSITIVE_INFINITY_LOCAL_DATE.equals(date)) {
      return PostgresValueConverter.POSITIVE_INFINITY_LOCAL_DATE_TIME.toLocalDate();
    }
    return PostgresValueConverter.NEGATIVE_INFINITY_LOCAL_DATE.equals(date)
        ? PostgresValueConverter.NEGATIVE_INFINITY_LOCAL_DATE_TIME.toLocalDate()
        : date;
  }

  /**
   * Debezium's month is a twelfth of 365.25 days. It sums in a double, which loses the last digits.
   */
  private static long micros(PGInterval span) {
    long seconds =
        2_629_800L * (12L * span.getYears() + span.getMonths())
            + 86_400L * span.getDays()
            + 3_600L * span.getHours()
            + 60L * span.getMinutes();
    return Math.multiplyExact(seconds, 1_000_000L) + Math.round(span.getSeconds() * 1e6);
  }

  private static Object zoned(OffsetDateTime time, ValueConverter plain) {
    String text = TimestampText.of(time.toLocalDateTime(), time.getOffset());
    return text != null ? text : plain.convert(time);
  }

  /** Takes the text of any {@code lc_monetary}. Three digits after a mark are thousands. */
  private static Object money(String text, Schema schema, ValueConverter plain) {
    boolean precise = Decimal.LOGICAL_NAME.equals(schema.name());
    int scale = precise ? Integer.parseInt(schema.parameters().get(Decimal.SCALE_FIELD)) : 2;
    String[] groups = text.replaceFirst("^\\D+", "").split("\\D+", 0);
    int last = groups[groups.length - 1].length();
    BigDecimal amount =
        new BigDecimal(
            new BigInteger(String.join("", groups)),
            groups.length > 1 && (last != 3 || scale == 3) ? last : 0);
    BigDecimal signed = text.contains("-") || text.contains("(") ? amount.negate() : amount;
    if (precise) {
      return signed.setScale(scale, RoundingMode.HALF_UP);
    }
    return schema.type() == Schema.Type.STRING
            && BigDecimal.valueOf(signed.doubleValue()).compareTo(signed) != 0
        ? signed.toPlainString()
        : plain.convert(signed.doubleValue());
  }

  /** Gives a NaN or an infinity, which a snapshot has as a text or a double, as the stream does. */
  private static @Nullable Object numeric(@Nullable Object cell) {
    return cell instanceof String || cell instanceof Double
        ? PostgresValueConverter.toSpecialValue(cell.toString())
            .map(Object.class::cast)
            .orElse(cell)
        : cell;
  }

  private static @Nullable Object numericText(@Nullable Object cell) {
    if (cell instanceof SpecialValueDecimal) {
      SpecialValueDecimal number = (SpecialValueDecimal) cell;
      return number
          .getDecimalValue()
          .map(BigDecimal::toPlainString)
          .orElseGet(() -> Double.toString(number.toDouble()));
    }
    return cell == null ? null : (String) cell;
  }

  private @Nullable ValueConverter array(
      Column column, Field field, @Nullable ValueConverter plain) {
    Column element = elementOf(column);
    int type = element.nativeType();
    ValueConverter whole = plain;
    if (isTime(type) || type == PgOid.NUMERIC || type == PgOid.BYTEA || type == PgOid.INTERVAL) {
      Field single = new Field(field.name(), 0, field.schema().valueSchema());
      ValueConverter each =
          requireNonNull(scalar(element, single, stock.converter(element, single)));
      whole =
          cell ->
              cell instanceof PgArray
                  ? elements((PgArray) cell, type, each)
                  : requireNonNull(plain).convert(cell);
    }
    ValueConverter flat = whole;
    return flat == null
        ? null
        : cell ->
            cell == null && field.schema().isOptional() ? null : flat.convert(requireFlat(cell));
  }

  private Column elementOf(Column array) {
    PostgresType type = types.get(array.nativeType()).getElementType().getRootType();
    return array
        .edit()
        .type(type.getName())
        .jdbcType(type.getJdbcId())
        .nativeType(type.getOid())
        .optional(true)
        .scale(
            type.getOid() == PgOid.TIME
                ? (Integer) 6
                : array.scale().orElse(null)) // Its schema has microseconds.
        .create();
  }

  private List<@Nullable Object> elements(PgArray array, int type, ValueConverter converter) {
    List<@Nullable Object> values = new ArrayList<>();
    try (ResultSet elements = array.getResultSet()) {
      while (elements.next()) {
        String text = elements.getString(2);
        Object cell =
            text != null && (type == PgOid.BYTEA || type == PgOid.INTERVAL)
                ? elements.getObject(2)
                : text;
        Object value = cell == null ? null : converter.convert(cell);
        if (value == null && cell != null && !meansNull(cell)) {
          throw new BadValue(
              "has an element that the connector cannot convert." + Stop.CHANGE_OR_EXCLUDE);
        }
        values.add(value);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return values;
  }

  private static @Nullable Object requireFlat(@Nullable Object cell) {
    if (cell instanceof PgArray) {
      String text = cell.toString(); // Bounds, such as [0:1]=, may come first.
      if (text.startsWith("{{", text.indexOf('{'))) {
        throw new BadValue(
            "holds an array of several dimensions, and the connector's arrays have one."
                + Stop.CHANGE_OR_EXCLUDE);
      }
    }
    return cell;
  }
}
