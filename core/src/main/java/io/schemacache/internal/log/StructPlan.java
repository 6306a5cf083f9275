package io.schemacache.internal.log;

import static java.util.Objects.requireNonNull;

import io.debezium.relational.TableId;
import io.debezium.relational.TableSchema;
import io.debezium.relational.ValueConverter;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.reflect.PrevalidatedStruct;
import io.schemacache.internal.reflect.StructValues;
import io.schemacache.internal.runtime.LeaveToStock;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How to make one table schema's struct of a row's cells. For one thread. */
public final class StructPlan {
  private static final Logger LOG = LoggerFactory.getLogger(StructPlan.class);

  // What a column may do without its converter.
  private static final int VALUE = 1;
  private static final int NULL = 2;

  private final TableSchema table;
  private final int[] cells;
  private final Field[] fields;
  private final ValueConverter[] converters;

  /** Null for a column that goes through its converter. */
  private final @Nullable StructKind[] kinds;

  /**
   * The columns that {@link #start} fills: all but the custom ones, and those of a type that
   * Debezium leaves out.
   */
  private final boolean[] planned;

  /** Those whose converter may have state, so that it must get each value exactly once. */
  private final int[] customColumns;

  private final int leastCells;
  private final boolean prevalidates;

  /** For each column, what stock has yet to confirm. */
  private final byte[] unconfirmed;

  private boolean compared;

  /**
   * Plans a table.
   *
   * @param structsStayPrivate whether no user's code will see the structs
   */
  public StructPlan(TableSchema table, StructRules rules, boolean structsStayPrivate)
      throws ReflectiveOperationException {
    DebeziumAccess stock = DebeziumAccess.of(table);
    this.table = table;
    this.cells = stock.cells;
    this.fields = stock.fields;
    this.converters = stock.converters;
    this.kinds = new StructKind[cells.length];
    this.planned = new boolean[cells.length];
    this.unconfirmed = new byte[cells.length];
    for (int i = 0; i < kinds.length; i++) {
      planned[i] =
          converters[i] != null
              && fields[i] != null
              && DebeziumAccess.isStateless(converters[i], rules);
      kinds[i] =
          planned[i]
              ? rules.kindOf(stock.columns.get(i), fields[i].schema(), unchecked(converters[i]))
              : null;
      if (kinds[i] != null) {
        unconfirmed[i] = (byte) (fields[i].schema().isOptional() ? VALUE | NULL : VALUE);
      }
    }
    this.customColumns =
        IntStream.range(0, kinds.length)
            .filter(i -> converters[i] != null && !planned[i])
            .toArray();
    this.leastCells = Arrays.stream(cells).max().orElse(-1) + 1;
    this.prevalidates =
        structsStayPrivate && IntStream.range(0, kinds.length).allMatch(i -> planned[i]);
  }

  private static ValueConverter unchecked(ValueConverter converter) {
    return converter instanceof CheckedConverter
        ? ((CheckedConverter) converter).unchecked
        : converter;
  }

  /** Estimates the heap that a plan takes, erring high. */
  static long bytes(TableSchema table) {
    return 352 + 21L * table.valueSchema().fields().size();
  }

  /**
   * Returns a struct that lacks only the custom columns. That has no side effects, so stock's
   * generator can still be given the row.
   *
   * @param oldRow the cells of the image built just before, or none; for an UPDATE, the other one
   * @param oldValues that image's values
   */
  public Struct start(Object[] row, Object[] oldRow, Object[] oldValues) throws LeaveToStock {
    if (row.length < leastCells) {
      throw new LeaveToStock();
    }
    Struct struct =
        prevalidates
            ? new PrevalidatedStruct(table.valueSchema())
            : new Struct(table.valueSchema());
    Object[] values = StructValues.of(struct);
    boolean hasOld = oldRow.length > 0;
    for (int i = 0; i < kinds.length; i++) {
      if (!planned[i]) {
        continue;
      }
      StructKind kind = kinds[i];
      Field field = fields[i];
      Object cell = row[cells[i]];
      Object value;
      if (cell == null) {
        // A geometry's schema is optional even if its column is not.
        if (kind != null && field.schema().isOptional()) {
          continue;
        }
        value = null;
      } else if (hasOld
          && isSame(cell, oldRow[cells[i]])
          && isImmutable(oldValues[field.index()])) {
        value = oldValues[field.index()];
      } else {
        value = kind == null ? null : kind.convert(cell);
      }
      if (value == null) {
        convert(struct, i, cell);
      } else {
        values[field.index()] = value;
      }
    }
    return struct;
  }

  private void convert(Struct struct, int column, @Nullable Object cell) throws LeaveToStock {
    try {
      struct.put(fields[column], converters[column].convert(cell));
    } catch (RuntimeException | Unconvertible e) {
      throw new LeaveToStock(); // The table's generator decides what a failure means.
    }
  }

  /** Adds the custom columns. */
  void finish(Struct struct, Object[] row) {
    for (int i : customColumns) {
      putCustom(struct, fields[i], converters[i], row, cells[i], table.id());
    }
  }

  /** As in stock, a column stays NULL if the user's own converter fails. */
  static void putCustom(
      Struct struct, Field field, ValueConverter converter, Object[] row, int cell, TableId table) {
    try {
      struct.put(field, converter.convert(row[cell]));

    } catch (Exception e) {
      LOG.error(
          "The converter of column {} of table {} failed. The column is NULL, as without Schema Cache.",
          cell + 1,
          table,
          Failures.withoutMessages(e));
    }
  }

  /**
   * Whether stock has confirmed each shortcut that a row, for which {@link #start} succeeded,
   * takes.
   */
  boolean isConfirmedFor(Object[] row) throws LeaveToStock {
    for (int i = 0; i < unconfirmed.length; i++) {
      if (unconfirmed[i] != 0 && untriedShortcut(i, row[cells[i]]) != 0) {
        return false;
      }
    }
    return compared;
  }

  /** Notes that stock made the same of a row. */
  void confirm(Object[] row) throws LeaveToStock {
    compared = true;
    for (int i = 0; i < unconfirmed.length; i++) {
      unconfirmed[i] &= (byte) ~untriedShortcut(i, row[cells[i]]);
    }
  }

  private int untriedShortcut(int column, @Nullable Object cell) throws LeaveToStock {
    if (cell == null) {
      return unconfirmed[column] & NULL;
    }
    return (unconfirmed[column] & VALUE) != 0 && requireNonNull(kinds[column]).convert(cell) != null
        ? VALUE
        : 0;
  }

  /** Names a column, other than the custom ones, in which two structs differ. */
  Optional<String> difference(Struct ours, Struct theirs) {
    return IntStream.range(0, kinds.length)
        .filter(i -> planned[i])
        .mapToObj(i -> fields[i])
        .filter(
            field ->
                !Objects.deepEquals(
                    StructValues.of(ours)[field.index()], StructValues.of(theirs)[field.index()]))
        .map(Field::name)
        .findFirst();
  }

  /** The decoder gives two images one object for equal bytes, unless that object is mutable. */
  private static boolean isSame(Object cell, @Nullable Object old) {
    return cell == old
        || (cell instanceof byte[]
            && old instanceof byte[]
            && Arrays.equals((byte[]) cell, (byte[]) old));
  }

  private static boolean isImmutable(@Nullable Object value) {
    return value instanceof Number || value instanceof String || value instanceof Boolean;
  }
}
