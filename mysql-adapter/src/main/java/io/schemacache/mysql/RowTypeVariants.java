package io.schemacache.mysql;

import io.schemacache.internal.UtcTimestampParser;
import io.schemacache.internal.ValueDependence;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * The row types that inference has given for one schema. They differ only in the precision of zoned
 * timestamps, which follows the value, so each is kept under the precisions of its row.
 */
final class RowTypeVariants {
  private static final int MAX_VARIANTS = 16;
  private static final int MAX_TIMESTAMPS = 31;
  private static final long UNPREDICTABLE = -1;

  /** Positions of the zoned timestamp columns; null if more than those decides the type. */
  private final int @Nullable [] timestamps;

  private final Map<Long, DataType> types = new ConcurrentHashMap<>();

  /** Starts from one row and the type inferred for it. */
  RowTypeVariants(Struct row, DataType inferred) {
    this.timestamps = timestampColumns(row.schema(), inferred);
    remember(precisions(row), inferred);
  }

  DataType typeOf(Struct row, SchemaDataTypeInference inference) {
    long precisions = precisions(row);
    DataType type = types.get(precisions);
    if (type == null) {
      type = inference.infer(row, row.schema());
      remember(precisions, type);
    }
    return type;
  }

  private void remember(long precisions, DataType type) {
    if (precisions != UNPREDICTABLE) {
      if (types.size() >= MAX_VARIANTS) {
        types.clear();
      }
      types.put(precisions, type);
    }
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
