package io.schemacache.pipeline.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.schemacache.internal.row.Extent;
import io.schemacache.internal.row.RowView;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one table as JSON objects. */
final class JsonRow {
  private static final int FIELD_BYTES = 56;
  private static final byte[] NULL = "null".getBytes(UTF_8);

  private final int[] columns;
  private final Extent[] extents;

  /** Each field's {@code "name":}. */
  private final byte[][] names;

  private final JsonValue[] values;
  private final byte[][] otherwise;

  JsonRow(
      Map<String, JsonField> fields,
      Schema schema,
      Function<DataType, JsonValue> writers,
      Escapes escapes) {
    this.columns = new int[fields.size()];
    this.extents = new Extent[columns.length];
    this.names = new byte[columns.length][];
    this.values = new JsonValue[columns.length];
    this.otherwise = new byte[columns.length][];
    JsonBytes out = new JsonBytes();
    int i = 0;
    for (Map.Entry<String, JsonField> named : fields.entrySet()) {
      JsonField field = named.getValue();
      columns[i] = field.column;
      names[i] = out.quote(named.getKey(), escapes).put(':').finish();
      if (field.otherwise != null) {
        otherwise[i] = field.otherwise.equals("null") ? NULL : field.otherwise.getBytes(UTF_8);
      }
      if (field.column != JsonField.NO_COLUMN) {
        DataType type = schema.getColumns().get(field.column).getType();
        values[i] = writers.apply(type);
        extents[i] = Extent.of(type);
      }
      i++;
    }
  }

  int size() {
    return columns.length;
  }

  /**
   * Writes a row.
   *
   * @param earlier the UPDATE's other image, whose text serves for the values that are the same
   * @param bounds takes the start and the end of each value's text, and has those of the earlier
   *     image
   */
  void write(RowView row, @Nullable RowView earlier, int[] bounds, JsonBytes out) {
    char lead = '{';
    for (int i = 0; i < columns.length; i++) {
      int column = columns[i];
      if (column == JsonField.NO_COLUMN || row.isNull(column)) {
        if (otherwise[i] == null) {
          continue;
        }
        out.put(lead).put(names[i]).put(otherwise[i]);
      } else if (earlier != null && row.agrees(earlier, column, extents[i])) {
        out.put(lead).repeat(bounds[2 * i], bounds[2 * i + 1]);
      } else {
        bounds[2 * i] = out.put(lead).length();
        values[i].write(row, 0, row.slot(column), out.put(names[i]));
        bounds[2 * i + 1] = out.length();
      }
      lead = ',';
    }
    out.put(lead == '{' ? "{}" : "}");
  }

  byte[] toBytes(RecordData row) {
    JsonBytes out = new JsonBytes();
    write(new RowView(row), null, new int[2 * size()], out);
    return out.finish();
  }

  long bytes() {
    return Stream.of(names).mapToLong(name -> FIELD_BYTES + name.length).sum();
  }
}
