package io.schemacache.internal.output.event.inference;

import io.schemacache.internal.cache.SchemaTraits;
import io.schemacache.internal.output.UtcTimestampParser;
import io.schemacache.internal.output.event.row.ValueDependence;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.types.DataField;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * The row types of one schema. They differ only in the precision of zoned timestamps, which follows
 * the value. So this keeps the first type, and for each such column the field that inference has
 * given for each precision. Immutable.
 */
final class RowTypeVariants {
  /** Of 0, 3, 6 or 9 digits. */
  private static final int PRECISIONS = 4;

  private static final RowTypeVariants UNPREDICTABLE =
      new RowTypeVariants(null, new int[0], new int[0], new byte[0], new DataField[0]);

  private final @Nullable RowType first;

  // For each zoned timestamp: its place in the struct, its place in the type or -1, and its
  // precision in the first row.
  private final int[] columns;
  private final int[] positions;
  private final byte[] firstPrecisions;

  /** By column, then precision. */
  private final @Nullable DataField[] fields;

  private RowTypeVariants(
      @Nullable RowType first,
      int[] columns,
      int[] positions,
      byte[] firstPrecisions,
      @Nullable DataField[] fields) {
    this.first = first;
    this.columns = columns;
    this.positions = positions;
    this.firstPrecisions = firstPrecisions;
    this.fields = fields;
  }

  /**
   * Starts from one row and the type inferred for it. Returns null if only this row's values stand
   * in the way.
   */
  static @Nullable RowTypeVariants of(Struct row, DataType inferred) {
    if (!(inferred instanceof RowType)
        || hasUnpredictableStruct(row.schema(), (RowType) inferred)) {
      return UNPREDICTABLE;
    }
    RowType type = (RowType) inferred;
    List<Field> all = row.schema().fields();
    int[] columns =
        IntStream.range(0, all.size())
            .filter(i -> ValueDependence.isZonedTimestamp(all.get(i).schema()))
            .toArray();
    byte[] precisions = precisions(row, columns);
    if (precisions == null) {
      return null;
    }
    int[] positions =
        Arrays.stream(columns).map(i -> type.getFieldIndex(all.get(i).name())).toArray();
    return new RowTypeVariants(
        type, columns, positions, precisions, new DataField[PRECISIONS * columns.length]);
  }

  @Nullable DataType typeOf(Struct row) {
    byte[] precisions = first == null ? null : precisions(row, columns);
    if (first == null || precisions == null) {
      return null;
    }
    if (Arrays.equals(precisions, firstPrecisions)) {
      return first;
    }
    DataField[] variant = first.getFields().toArray(new DataField[0]);
    for (int i = 0; i < columns.length; i++) {
      if (precisions[i] != firstPrecisions[i]) {
        DataField field = fields[PRECISIONS * i + precisions[i]];
        if (field == null) {
          return null;
        }
        variant[positions[i]] = field;
      }
    }
    return RowTypeAccess.withFields(first, variant);
  }

  /** Returns these variants with what one more row shows, or this object if that is nothing. */
  RowTypeVariants with(Struct row, DataType inferred) {
    byte[] precisions = first == null ? null : precisions(row, columns);
    if (first == null || precisions == null) {
      return this;
    }
    if (!(inferred instanceof RowType)
        || ((RowType) inferred).getFieldCount() != first.getFieldCount()) {
      return UNPREDICTABLE;
    }
    @Nullable DataField[] more = fields.clone();
    for (int i = 0; i < columns.length; i++) {
      if (precisions[i] != firstPrecisions[i]) {
        if (positions[i] < 0) {
          return this;
        }
        more[PRECISIONS * i + precisions[i]] = ((RowType) inferred).getFields().get(positions[i]);
      }
    }
    RowTypeVariants result = new RowTypeVariants(first, columns, positions, firstPrecisions, more);
    // A custom inference may make one column's type of another's.
    return inferred.equals(result.typeOf(row)) ? result : UNPREDICTABLE;
  }

  /** Estimates the heap that the types take, erring high. */
  long bytes() {
    if (first == null) {
      return 0;
    }
    long bytes = 384 + bytes(first) + 48L * columns.length;
    for (DataField field : first.getFields()) {
      bytes += SchemaTraits.bytes(field.getName());
    }
    return bytes + 64 * Arrays.stream(fields).filter(Objects::nonNull).count();
  }

  private static long bytes(DataType type) {
    return 64 + type.getChildren().stream().mapToLong(RowTypeVariants::bytes).sum();
  }

  /**
   * Returns null if a text is not in Debezium's form. A NULL counts as its default, as in stock.
   */
  private static byte @Nullable [] precisions(Struct row, int[] columns) {
    UtcTimestampParser parser = new UtcTimestampParser();
    List<Field> all = row.schema().fields();
    byte[] precisions = new byte[columns.length];
    for (int i = 0; i < columns.length; i++) {
      Object text = row.get(all.get(columns[i]));
      if (text != null && !(text instanceof String && parser.parse((String) text))) {
        return null;
      }
      precisions[i] = (byte) digitGroups(text == null ? 0 : parser.nanoOfSecond());
    }
    return precisions;
  }

  private static int digitGroups(int nanos) {
    if (nanos % 1_000_000 == 0) {
      return nanos == 0 ? 0 : 1;
    }
    return nanos % 1_000 == 0 ? 2 : 3;
  }

  private static boolean hasUnpredictableStruct(Schema schema, RowType inferred) {
    Map<String, DataType> types = new HashMap<>();
    inferred.getFields().forEach(field -> types.put(field.getName(), field.getType()));
    return schema.fields().stream()
        .anyMatch(
            field ->
                ValueDependence.isUnpredictableStruct(field.schema(), types.get(field.name())));
  }
}
