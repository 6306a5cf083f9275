package io.schemacache.internal.declared;

import io.debezium.schema.FieldNameSelector;
import io.debezium.util.Strings;
import io.schemacache.internal.output.event.row.ValueDependence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeFamily;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.DecimalType;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** A row's fields, matched by name with a table's declared columns. */
final class RowShape {
  /** Each declared column's field, or null if the row has none. */
  final @Nullable Field[] fields;

  private final List<Column> declared;
  private final List<Field> undeclared = new ArrayList<>();

  /** Debezium may unquote or sanitize a name, and stock may declare it in lower case. */
  RowShape(List<Column> declared, Schema row, DeclarationRules rules) {
    this.declared = declared;
    Map<String, Field> byName = new LinkedHashMap<>();
    row.fields().forEach(field -> byName.put(plain(field.name()), field));
    FieldNameSelector.FieldNamer<io.debezium.relational.Column> namer =
        FieldNameSelector.defaultSelector(rules.sanitizesNames);
    this.fields =
        declared.stream()
            .map(
                column ->
                    namer.fieldNameFor(
                        io.debezium.relational.Column.editor().name(column.getName()).create()))
            .map(name -> byName.remove(plain(name)))
            .toArray(Field[]::new);
    undeclared.addAll(byName.values());
  }

  /** Returns the declared columns that the row lacks. */
  List<String> missing() {
    return IntStream.range(0, fields.length)
        .filter(i -> fields[i] == null)
        .mapToObj(i -> declared.get(i).getName())
        .collect(Collectors.toList());
  }

  /** Returns the renames that lead from a missing column to one that is not declared. */
  Map<String, String> renamed(Reshaping reshaping) {
    Map<String, String> renamed = new HashMap<>();
    for (String old : missing()) {
      undeclared.stream()
          .map(Field::name)
          .filter(name -> name.equalsIgnoreCase(reshaping.renamed.get(old)))
          .forEach(name -> renamed.put(old, name));
    }
    return renamed;
  }

  /**
   * Returns the row's other columns, as the DDL has them, or else with the types that their values
   * have.
   */
  List<Column> added(SchemaDataTypeInference inference, Reshaping reshaping) {
    return undeclared.stream()
        .map(
            field ->
                reshaping
                    .column(field.name())
                    .orElseGet(
                        () ->
                            Column.physicalColumn(
                                field.name(), typeOf(field.schema(), inference).nullable())))
        .collect(Collectors.toList());
  }

  /** Returns the numbers that have outgrown their declarations, with their new types. */
  Map<String, DataType> widened(SchemaDataTypeInference inference) {
    Map<String, DataType> widened = new HashMap<>();
    for (int i = 0; i < fields.length; i++) {
      Field field = fields[i];
      DataType old = declared.get(i).getType();
      if (field != null && old.is(DataTypeFamily.NUMERIC)) {
        DataType type = typeOf(field.schema(), inference);
        if (exceeds(type, old)) {
          widened.put(declared.get(i).getName(), type.copy(old.isNullable()));
        }
      }
    }
    return widened;
  }

  private static boolean exceeds(DataType type, DataType old) {
    if (type instanceof DecimalType && old instanceof DecimalType) {
      DecimalType now = (DecimalType) type;
      DecimalType before = (DecimalType) old;
      return now.getScale() > before.getScale()
          || now.getPrecision() - now.getScale() > before.getPrecision() - before.getScale();
    }
    if (old.is(DataTypeRoot.FLOAT)) {
      return type.is(DataTypeRoot.DOUBLE);
    }
    // Debezium gives a TINYINT as a short.
    return type.is(DataTypeRoot.BIGINT)
        ? old.isAnyOf(DataTypeRoot.TINYINT, DataTypeRoot.SMALLINT, DataTypeRoot.INTEGER)
        : type.is(DataTypeRoot.INTEGER) && old.isAnyOf(DataTypeRoot.TINYINT, DataTypeRoot.SMALLINT);
  }

  /** Stock infers a date as INT up to 3.4, and takes an instant's precision from one value. */
  private static DataType typeOf(Schema column, SchemaDataTypeInference inference) {
    if (ValueDependence.isZonedTimestamp(column)) {
      return DataTypes.TIMESTAMP_LTZ(6);
    }
    return io.debezium.time.Date.SCHEMA_NAME.equals(column.name())
        ? DataTypes.DATE()
        : inference.infer(null, column);
  }

  private static String plain(String name) {
    return Strings.unquoteIdentifierPart(name).toLowerCase(Locale.ROOT);
  }
}
