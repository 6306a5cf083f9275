package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.data.ArrayData;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.data.LocalZonedTimestampData;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeFamily;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.DecimalType;
import org.apache.flink.cdc.common.utils.SchemaUtils;

/**
 * Reads a pipeline's events as a sink does, by the schema that they have declared. A {@link
 * CellDeserializer}'s need none.
 */
final class DeclaredRows implements Consumer<Event> {
  private final Replica replica;
  private final Map<String, Schema> schemas = new HashMap<>();

  /** Each of a sink's subtasks gets every schema change. */
  private final Map<String, Event> lastChanges = new HashMap<>();

  /** A person has emptied a table of the sink. */
  record Emptied(TableId tableId) implements ChangeEvent {}

  DeclaredRows(Replica replica) {
    this.replica = replica;
  }

  @Override
  public void accept(Event event) {
    String table = ((ChangeEvent) event).tableId().getTableName();
    Schema schema = schemas.get(table);
    if (event instanceof Emptied) {
      replica.truncate(table);
    } else if (event instanceof CellDeserializer.Change change) {
      if (change.before() == null && change.after() == null) {
        replica.truncate(table);
      }
      replica.record(table, change.key(), change.update(), change.before(), change.after());
    } else if (event instanceof DataChangeEvent change) {
      replica.change(
          table,
          schema.primaryKeys(),
          cells(schema, change.before()),
          cells(schema, change.after()));
    } else if (event instanceof CreateTableEvent create) {
      schemas.put(table, create.getSchema());
      lastChanges.remove(table);
    } else if (((SchemaChangeEvent) event).getType().name().matches("(TRUNCATE|DROP)_TABLE")) {
      replica.truncate(table);
    } else if (!event.equals(lastChanges.put(table, event))) {
      Schema changed = SchemaUtils.applySchemaChangeEvent(schema, (SchemaChangeEvent) event);
      schemas.put(table, changed);
      replica.rows(table).forEach(row -> alter(row, event, schema, changed));
    }
  }

  /** Does to a stored row what the sink's own ALTER TABLE would. */
  private static void alter(Map<String, String> row, Event event, Schema before, Schema after) {
    if (event instanceof RenameColumnEvent rename) {
      Map<String, String> old = new HashMap<>(row);
      // A change that is repeated after a restore finds the row renamed.
      rename
          .getNameMapping()
          .forEach((from, to) -> row.put(to, old.getOrDefault(from, old.get(to))));
    }
    row.keySet().retainAll(after.getColumnNames());
    for (Column column : after.getColumns()) {
      DataType old =
          before.getColumn(column.getName()).map(Column::getType).orElse(column.getType());
      if (!row.containsKey(column.getName())) {
        row.put(column.getName(), defaultOf(column));
      } else if (!keepsValues(old, column.getType())) {
        row.put(column.getName(), Replica.UNKNOWN);
      }
    }
  }

  /** Returns a column's default as a sink reads it, in the pipeline's zone. */
  static String defaultOf(Column column) {
    String text = column.getDefaultValueExpression();
    return text == null
        ? null
        : switch (column.getType().getTypeRoot()) {
          case BOOLEAN -> text.matches("true|1") ? "1" : "0";
          case DECIMAL -> Cell.number(text);
          case DATE -> Cell.days(LocalDate.parse(text).toEpochDay());
          case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
              Cell.micros(
                  LocalDateTime.parse(text.replace(' ', 'T'))
                      .atZone(ZoneId.systemDefault())
                      .toInstant());
          default -> text;
        };
  }

  private static boolean keepsValues(DataType from, DataType to) {
    return from.nullable().equals(to.nullable())
        || Stream.of(DataTypeFamily.CHARACTER_STRING, DataTypeFamily.INTEGER_NUMERIC)
            .anyMatch(family -> from.is(family) && to.is(family));
  }

  static Map<String, String> cells(Schema schema, RecordData row) {
    if (row == null) {
      return null;
    }
    Map<String, String> cells = new HashMap<>();
    for (int i = 0; i < schema.getColumnCount(); i++) {
      Column column = schema.getColumns().get(i);
      assertThat(i).as("the place of %s", column.getName()).isLessThan(row.getArity());
      cells.put(
          column.getName(),
          column.getType().isNullable() && row.isNullAt(i) ? null : cell(row, i, column.getType()));
    }
    return cells;
  }

  /** A row and an array have the same getters, but no common type. */
  private static String cell(Object holder, int at, DataType type) {
    Function<String, Object> get = getter -> call(holder, getter, at);
    int precision = DataTypes.getPrecision(type).orElse(0);
    if (type.is(DataTypeRoot.DECIMAL) && precision > 18) {
      // A wrong length would be read as a number of millions of digits.
      assertThat(((Long) get.apply("getLong")).intValue()).as("a decimal's bytes").isBetween(1, 16);
    }
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> (Boolean) get.apply("getBoolean") ? "1" : "0";
      case TINYINT -> get.apply("getByte").toString();
      case SMALLINT -> get.apply("getShort").toString();
      case INTEGER, TIME_WITHOUT_TIME_ZONE -> get.apply("getInt").toString();
      case BIGINT -> get.apply("getLong").toString();
      case FLOAT -> Double.toString((Float) get.apply("getFloat"));
      case DOUBLE -> get.apply("getDouble").toString();
      case DECIMAL ->
          Cell.number(
              ((DecimalData)
                      call(holder, "getDecimal", at, precision, ((DecimalType) type).getScale()))
                  .toBigDecimal());
      case CHAR, VARCHAR -> get.apply("getString").toString();
      case BINARY, VARBINARY -> Cell.bytes((byte[]) get.apply("getBinary"));
      case DATE -> Cell.days((Integer) get.apply("getInt"));
      case TIMESTAMP_WITHOUT_TIME_ZONE -> {
        TimestampData time = (TimestampData) call(holder, "getTimestamp", at, precision);
        yield Cell.micros(time.getMillisecond(), time.getNanoOfMillisecond());
      }
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> {
        LocalZonedTimestampData time =
            (LocalZonedTimestampData) call(holder, "getLocalZonedTimestampData", at, precision);
        yield Cell.micros(time.getEpochMillisecond(), time.getEpochNanoOfMillisecond());
      }
      case ARRAY -> {
        ArrayData array = (ArrayData) get.apply("getArray");
        assertThat(array.size()).as("an array's size").isBetween(0, 10_000);
        yield IntStream.range(0, array.size())
            .mapToObj(i -> array.isNullAt(i) ? null : cell(array, i, type.getChildren().get(0)))
            .toList()
            .toString();
      }
      default -> call(holder, "getZonedTimestamp", at, precision).toString();
    };
  }

  private static Object call(Object holder, String getter, Object... arguments) {

    try {
      return (holder instanceof ArrayData ? ArrayData.class : RecordData.class)
          .getMethod(
              getter, Collections.nCopies(arguments.length, int.class).toArray(Class<?>[]::new))
          .invoke(holder, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("The row cannot be read by its declared type", e);
    }
  }
}
