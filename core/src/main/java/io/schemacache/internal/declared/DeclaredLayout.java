package io.schemacache.internal.declared;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.output.event.row.Layout;
import io.schemacache.internal.output.event.row.RowPlan;
import io.schemacache.internal.output.event.row.RowPlanner;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.row.StockWriter;
import io.schemacache.internal.runtime.Stop;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.types.DataField;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** The one comparison of a row's schema with its table's declaration, and what follows from it. */
final class DeclaredLayout implements Layout {
  private static final String READ_AGAIN = " " + Stop.READ_AGAIN + ".";

  private final TableId table;
  private final Object declaration;
  private final List<Column> declared;

  /** A schema outweighs its layout twenty to one, and a chunk's is soon dropped. */
  private WeakReference<Object> row;

  /** Each declared column's position in the struct. */
  private final int[] sources;

  private final ValueConversion[] conversions;

  /** The columns that can hold a value which does not fit, and those that must not be NULL. */
  private final int[] guarded;

  private final int[] required;
  private final boolean sameAsStock;

  /**
   * Throws {@link Stop} unless each declared column can be written.
   *
   * @param fields each declared column's field, or null if the row has none
   */
  DeclaredLayout(
      TableId table,
      org.apache.flink.cdc.common.schema.Schema declaration,
      org.apache.kafka.connect.data.Schema row,
      @Nullable Field[] fields,
      ValueConversions ways) {
    this.table = table;
    this.declaration = declaration;
    this.declared = declaration.getColumns();
    this.row = new WeakReference<>(row);
    this.sources = new int[fields.length];
    this.conversions = new ValueConversion[fields.length];
    for (int i = 0; i < fields.length; i++) {
      Field field = fields[i];
      if (field == null) {
        throw stop(
            i,
            "but its rows lack it. If it was dropped or renamed while the source gives no schema changes, set schema-change.enabled to true, and go on from the last checkpoint."
                + " If the connector does not know its type, leave it out with debezium.column.exclude.list. Otherwise"
                + READ_AGAIN);
      }
      ValueConversion conversion = ways.between(field.schema(), declared.get(i).getType());
      if (conversion == null) {
        throw stop(
            i,
            "but its rows have it as "
                + ValueConversions.nameOf(field.schema())
                + ". If a converter or a debezium.*.handling.mode option makes it so, remove that,"
                + " and go on from the last checkpoint. If the column was altered,"
                + READ_AGAIN);
      }
      sources[i] = field.index();
      conversions[i] = conversion;
    }
    this.guarded = columns().filter(i -> conversions[i].fits != null).toArray();
    this.required =
        columns()
            .filter(
                i ->
                    !declared.get(i).getType().isNullable()
                        && requireNonNull(fields[i]).schema().isOptional())
            .toArray();
    this.sameAsStock =
        row.fields().size() == sources.length
            && columns().allMatch(i -> sources[i] == i && conversions[i].sameAsStock);
  }

  boolean isFor(Object schema) {
    return row.get() == schema;
  }

  /** Turns to a schema if that equals the last one, as each chunk's does. */
  boolean adopts(Object schema) {
    boolean equal = schema.equals(row.get());
    row = equal ? new WeakReference<>(schema) : row;
    return equal;
  }

  @Override
  public Object version() {
    return declaration;
  }

  @Override
  public RowPlan plan(RowPlanner planner) {
    return planner.plan(
        this,
        columns()
            .mapToObj(
                i ->
                    planner.column(
                        conversions[i].kind, conversions[i].type, conversions[i].converter))
            .collect(Collectors.toList()),
        sources);
  }

  /** Names the columns that stock would write otherwise. */
  List<String> correctedColumns() {
    return columns()
        .filter(i -> sources[i] != i || !conversions[i].sameAsStock)
        .mapToObj(i -> declared.get(i).getName())
        .collect(Collectors.toList());
  }

  /** Names the columns that are declared NOT NULL, and are NULL in a row. */
  List<String> unexpectedNulls(Struct row) {
    for (int first : required) {
      if (valueOf(row, first) == null) {
        return IntStream.of(required)
            .filter(i -> valueOf(row, i) == null)
            .mapToObj(i -> declared.get(i).getName())
            .collect(Collectors.toList());
      }
    }
    return Collections.emptyList();
  }

  /** Throws {@link Stop} if a value of the row does not fit its declared type. */
  void check(Struct row) {
    for (int i : guarded) {
      Object value = valueOf(row, i);
      if (value != null && !requireNonNull(conversions[i].fits).test(value)) {
        throw stop(i, misfit(declared.get(i).getType(), row.schema().fields().get(sources[i])));
      }
    }
  }

  @Override
  public RecordData write(Struct row) {

    StockWriter writer = new StockWriter(sources.length);
    for (int i = 0; i < sources.length; i++) {
      Field field = row.schema().fields().get(sources[i]);
      try {
        Object value = valueOf(row, i);
        writer.write(
            i,
            conversions[i].type,
            value == null ? null : conversions[i].converter.convert(value, field.schema()));
      } catch (Exception e) {
        throw (Stop)
            stop(i, misfit(declared.get(i).getType(), field))
                .initCause(Failures.withoutMessages(e));
      }
    }
    return writer.finish();
  }

  @Override
  public boolean sameAsStock() {
    return sameAsStock;
  }

  @Override
  public RowType type() {
    return DataTypes.ROW(
        columns()
            .mapToObj(i -> DataTypes.FIELD(declared.get(i).getName(), conversions[i].type))
            .toArray(DataField[]::new));
  }

  private static String misfit(DataType type, Field field) {
    String fact =
        "but a row has a value of type "
            + ValueConversions.nameOf(field.schema())
            + " that this cannot hold.";
    switch (type.getTypeRoot()) {
      case BOOLEAN:
        return fact
            + " It is neither 0 nor 1. Set "
            + DeclarationRules.TINYINT_OPTION
            + " to false, or make the"
            + " column a SMALLINT, and"
            + READ_AGAIN
            + " To have every number but 0 be true, set that option to true."
            + " Flink CDC 3.2 does not have it.";
      case TIME_WITHOUT_TIME_ZONE:
        return fact + " It is below zero or above 24 hours." + Stop.CHANGE_OR_EXCLUDE;
      default:
        return fact + " If the column was altered," + READ_AGAIN;
    }
  }

  private Stop stop(int column, String but) {
    return Stop.at(
        table,
        declared.get(column).getName(),
        "is declared " + declared.get(column).getType() + ", " + but);
  }

  private IntStream columns() {
    return IntStream.range(0, sources.length);
  }

  /**
   * The getter reads only a field's place and default, so this works with the fast path off too.
   */
  private @Nullable Object valueOf(Struct row, int column) {
    return row.get(
        new Field("", sources[column], org.apache.kafka.connect.data.Schema.OPTIONAL_BYTES_SCHEMA));
  }
}
