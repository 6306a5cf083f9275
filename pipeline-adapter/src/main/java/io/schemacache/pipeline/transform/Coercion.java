package io.schemacache.pipeline.transform;

import io.schemacache.internal.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeFamily;

/**
 * How the rows of a source table's schema become those of a sink table's. Columns are matched by
 * name.
 */
final class Coercion extends Plan {
  /** A column whose type differs. */
  static final class Converted {
    final int place;
    final DataType from;
    final Column to;
    final RecordData.FieldGetter getter;

    Converted(int place, int source, DataType from, Column to) {
      this.place = place;
      this.from = from;
      this.to = to;
      this.getter = RecordData.createFieldGetter(from.nullable(), source);
    }
  }

  final Projection projection;
  final List<Converted> converted = new ArrayList<>();
  private final Schema from;

  /** Takes the source's renamed columns, by their first names. */
  Coercion(Schema from, Schema to, Map<String, String> renamed) {
    this.from = from;
    List<String> names = from.getColumnNames();
    int[] sources = new int[to.getColumnCount()];
    for (int i = 0; i < sources.length; i++) {
      Column column = to.getColumns().get(i);
      int source =
          names.indexOf(
              names.contains(column.getName())
                  ? column.getName()
                  : newNameOfKey(column.getName(), to, renamed));
      DataType type = source < 0 ? null : from.getColumns().get(source).getType();
      sources[i] = type != null && hasSameBytes(type, column.getType()) ? source : Projection.GIVEN;
      if (type != null && sources[i] == Projection.GIVEN) {
        converted.add(new Converted(i, source, type, column));
      }
    }
    this.projection = new Projection(from, to, sources);
  }

  /**
   * A lenient sink keeps a renamed column beside the new one, and keeps it as its key. Stock fills
   * it with NULL.
   */
  private String newNameOfKey(String column, Schema to, Map<String, String> renamed) {
    int place = to.primaryKeys().indexOf(column);
    if (place < 0) {
      return column;
    } else if (renamed.containsKey(column)) {
      return renamed.get(column);
    }
    // After a restore, the source declares the table with its key's new names.
    List<String> key = from.primaryKeys();
    return key.size() == to.primaryKeys().size() && !to.primaryKeys().contains(key.get(place))
        ? key.get(place)
        : column;
  }

  private static boolean hasSameBytes(DataType one, DataType other) {
    return one.nullable().equals(other.nullable())
        || (one.is(DataTypeFamily.CHARACTER_STRING) && other.is(DataTypeFamily.CHARACTER_STRING));
  }

  /**
   * The operator keeps one instance of a schema until that changes, so equals seldom has more to do
   * than compare references.
   */
  boolean isFor(Schema source, Schema sink) {
    return source.equals(from) && sink.equals(projection.to);
  }

  @Override
  public long bytes() {
    return projection.bytes() + 64L * converted.size();
  }
}
