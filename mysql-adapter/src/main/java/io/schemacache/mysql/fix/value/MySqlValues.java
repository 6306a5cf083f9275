package io.schemacache.mysql.fix.value;

import io.debezium.connector.mysql.MySqlDatabaseSchema;
import io.debezium.connector.mysql.MySqlValueConverters;
import io.debezium.jdbc.JdbcValueConverters;
import io.debezium.relational.Column;
import io.debezium.relational.ValueConverter;
import io.debezium.relational.ValueConverterProvider;
import io.schemacache.internal.log.BadValue;
import io.schemacache.internal.log.FixedSchemas;
import io.schemacache.internal.log.ValueFixes;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.runtime.Stop;
import java.sql.Types;
import java.time.Instant;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAdjuster;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's converters for MySQL, without the faults that give a wrong value. Every release has
 * them, since each holds Debezium 1.9.
 */
public final class MySqlValues implements ValueFixes {
  /** The binlog's decoder adds 1900 to the byte of a YEAR, and so does {@link ChunkCells}. */
  static final Year ZERO_YEAR = Year.of(1900);

  private static final ZonedDateTime EPOCH = Instant.EPOCH.atZone(ZoneOffset.UTC);

  private final ValueConverterProvider stock;
  private final boolean declared;

  private MySqlValues(ValueConverterProvider stock, boolean declared) {
    this.stock = stock;
    this.declared = declared;
  }

  /** Gives the fixes to the tables of a reader, on that reader's thread and before its rows. */
  public static final class Installer implements Consumer<StatefulTaskContext> {
    final FixedSchemas.Installer schemas = new FixedSchemas.Installer();
    private final Slot<TemporalAdjuster> adjuster =
        new Slot<>(JdbcValueConverters.class, "adjuster");
    private final boolean declared;

    public Installer(boolean declared) throws ReflectiveOperationException {
      this.declared = declared;
    }

    @Override
    public void accept(StatefulTaskContext context) {
      MySqlDatabaseSchema database = context.getDatabaseSchema();
      boolean movesYears =
          context.getSourceConfig().getDbzConfiguration().getBoolean("enable.time.adjuster", false);
      if (schemas.install(
          database, stock -> new MySqlValues(movesYears ? stock : keepingYears(stock), declared))) {
        database.tableIds().forEach(id -> database.refresh(database.tableFor(id)));
      }
    }

    /** The server has resolved every year of two digits, so what is left below 100 is meant. */
    private ValueConverterProvider keepingYears(ValueConverterProvider stock) {
      ValueConverterProvider copy = Copies.subclass(stock, MySqlValueConverters.class);
      adjuster.set(copy, time -> time);
      return copy;
    }
  }

  /** A statement in the binlog can name a type in ways that SHOW CREATE TABLE does not. */
  @Override
  public Column describe(Column column) {
    String type = column.typeName().toUpperCase(Locale.ROOT);
    if (type.startsWith("REAL")) {
      return column.edit().type("DOUBLE").jdbcType(Types.DOUBLE).create();
    }
    if (declared && column.jdbcType() == Types.BOOLEAN) {
      // The declared type then decides what a 2 means.
      return column
          .edit()
          .type("TINYINT")
          .jdbcType(Types.SMALLINT)
          .unsetDefaultValueExpression()
          .create();
    }
    return type.matches("INTEGER UNSIGNED.*|\\w*INT\\w* ZEROFILL")
        ? column
            .edit()
            .type(type.replaceFirst(" .*", " UNSIGNED").replace("INTEGER", "INT"))
            .create()
        : column;
  }

  @Override
  public @Nullable SchemaBuilder schemaBuilder(Column column) {
    return stock.schemaBuilder(column);
  }

  @Override
  public @Nullable ValueConverter converter(Column column, Field field) {
    ValueConverter plain = stock.converter(column, field);
    switch (column.typeName().toUpperCase(Locale.ROOT)) {
      case "ENUM":
        Labels choices = new Labels(column.enumValues());
        return cell ->
            cell instanceof Integer ? choices.ofEnum((Integer) cell) : plain.convert(cell);
      case "SET":
        Labels members = new Labels(column.enumValues());
        return cell -> cell instanceof Long ? members.ofSet((Long) cell) : plain.convert(cell);
      case "YEAR":
        return cell -> ZERO_YEAR.equals(cell) ? (Object) 0 : plain.convert(cell);
      case "JSON":
        return cell ->
            cell instanceof byte[] && !meansNull(cell)
                ? JsonText.of((byte[]) cell)
                : plain.convert(cell);
      case "DATE":
        return zeroDates(column, plain, EPOCH.toLocalDate());
      case "DATETIME":
        return zeroDates(column, plain, EPOCH.toLocalDateTime());
      case "TIMESTAMP":
        return zeroDates(column, plain, EPOCH);
      case "BOOL":
      case "BOOLEAN":
        return cell -> plain.convert(requireBit(cell));
      default:
        return plain;
    }
  }

  /** That holds for the zero TIMESTAMP, and for a JSON column with no document at all. */
  @Override
  public boolean meansNull(Object cell) {
    return EPOCH.equals(cell) || (cell instanceof byte[] && ((byte[]) cell).length == 0);
  }

  /** A zero date is NULL, or the epoch. Under NOT NULL, stock would give the column's default. */
  private static ValueConverter zeroDates(Column column, ValueConverter plain, Object epoch) {
    Object zero = column.isOptional() ? null : epoch;
    return cell -> plain.convert(cell == null || EPOCH.equals(cell) ? zero : cell);
  }

  private static @Nullable Object requireBit(@Nullable Object cell) {
    if (cell instanceof Integer && ((Integer) cell & ~1) != 0) {
      throw new BadValue(
          "is a BOOLEAN, but holds a number other than 0 and 1. The column comes as the TINYINT that it is if you "
              + Stop.READ_AGAIN
              + ".");
    }
    return cell;
  }
}
