package io.schemacache.internal.inference;

import io.schemacache.internal.cache.SchemaTraits;
import io.schemacache.internal.row.UtcTimestampParser;
import io.schemacache.internal.row.ValueDependence;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.types.DataField;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * The row types that inference has given for one schema. They differ only in the precision of zoned
 * timestamps, which follows the value, so each is kept under the precisions of its row. Immutable.
 */
final class RowTypeVariants {
  private static final int MAX_VARIANTS = 16;
  private static final int MAX_TIMESTAMPS = 31;
  private static final long UNPREDICTABLE = -1;

  /** Positions of the zoned timestamp columns; null if more than those decides the type. */
  private final int @Nullable [] timestamps;

  private final Map<Long, DataType> types;

  private RowTypeVariants(int @Nullable [] timestamps, Map<Long, DataType> types) {
    this.timestamps = timestamps;
    this.types = types;
  }

  /** Starts from one row and the type inferred for it. */
  static RowTypeVariants of(Struct row, DataType inferred) {
    return new RowTypeVariants(timestampColumns(row.schema(), inferred), Collections.emptyMap())
        .with(row, inferred);
  }

  @Nullable DataType typeOf(Struct row) {
    return types.get(precisions(row));
  }

  /** Returns these variants and one more, or this object if the row's type cannot be reused. */
  RowTypeVariants with(Struct row, DataType inferred) {
    long precisions = precisions(row);
    if (precisions == UNPREDICTABLE) {
      return this;
    }
    Map<Long, DataType> more = types.size() < MAX_VARIANTS ? new HashMap<>(types) : new HashMap<>();
    more.put(precisions, inferred);
    return new RowTypeVariants(timestamps, more);
  }

  /** Estimates the heap that the types take, erring high. They are alike, and share their names. */
  long bytes() {
    if (types.isEmpty()) {
      return 192;
    }
    RowType sample = (RowType) types.values().iterator().next();
    long names = 0;
    for (DataField field : sample.getFields()) {
      names += SchemaTraits.bytes(field.getName());
    }
    return 384 + names + types.size() * (128 + bytes(sample));
  }

  private static long bytes(DataType type) {
    long bytes = 64;
    for (DataType child : type.getChildren()) {
      bytes += bytes(child);
    }
    return bytes;
  }

  /**
   * Packs two bits per timestamp: 0, 3, 6 or 9 digits. A NULL counts as its default, as in stock.
   */
  private long precisions(Struct row) {
    if (timestamps == null) {
      return UNPREDICTABLE;
    }
    UtcTimestampParser parser = new UtcTimestampParser();
    long packed = 0;
    for (int column : timestamps) {
      Object text = row.get(row.schema().fields().get(column));
      if (text != null && !(text instanceof String && parser.parse((String) text))) {
        return UNPREDICTABLE;
      }
      packed = (packed << 2) | digitGroups(text == null ? 0 : parser.nanoOfSecond());
    }
    return packed;
  }

  private static int digitGroups(int nanos) {
    if (nanos % 1_000_000 == 0) {
      return nanos == 0 ? 0 : 1;
    }
    return nanos % 1_000 == 0 ? 2 : 3;
  }

  private static int @Nullable [] timestampColumns(Schema schema, DataType inferred) {
    if (!(inferred instanceof RowType)) {
      return null;
    }
    Map<String, DataType> columnTypes = new HashMap<>();
    ((RowType) inferred)
        .getFields()
        .forEach(field -> columnTypes.put(field.getName(), field.getType()));
    List<Field> fields = schema.fields();
    if (fields.stream()
        .anyMatch(
            field ->
                ValueDependence.isUnpredictableStruct(
                    field.schema(), columnTypes.get(field.name())))) {
      return null;
    }
    int[] columns =
        IntStream.range(0, fields.size())
            .filter(i -> ValueDependence.isZonedTimestamp(fields.get(i).schema()))
            .toArray();
    return columns.length <= MAX_TIMESTAMPS ? columns : null;
  }
}
