package io.schemacache.pipeline;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.OperationType;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.function.HashFunction;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.sink.DefaultDataChangeEventHashFunctionProvider;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeFamily;
import org.apache.flink.util.MathUtils;
import org.jspecify.annotations.Nullable;

/**
 * Sends each change of a row with a binary key to the same subtask. Stock hashes such a key by its
 * array's identity, so that changes overtake each other. It does so up to 3.6.0.
 */
final class BinaryKeyHash extends DefaultDataChangeEventHashFunctionProvider {
  private static final long serialVersionUID = 1L;

  /** Leaves a sink's own provider alone. */
  static Object insteadOf(Object stock) {
    return stock.getClass() == DefaultDataChangeEventHashFunctionProvider.class
        ? new BinaryKeyHash()
        : stock;
  }

  @Override
  public HashFunction<DataChangeEvent> getHashFunction(@Nullable TableId table, Schema schema) {
    HashFunction<DataChangeEvent> stock = super.getHashFunction(table, schema);
    List<RecordData.FieldGetter> key = new ArrayList<>();
    boolean binary = false;
    for (String name : schema.primaryKeys()) {
      int column = schema.getColumnNames().indexOf(name);
      DataType type = schema.getColumns().get(column).getType();
      key.add(RecordData.createFieldGetter(type, column));
      binary |= type.is(DataTypeFamily.BINARY_STRING);
    }
    return !binary
        ? stock
        : change -> {
          RecordData row = change.op() == OperationType.DELETE ? change.before() : change.after();
          int hash =
              Arrays.deepHashCode(key.stream().map(part -> part.getFieldOrNull(row)).toArray());
          return MathUtils.murmurHash(31 * change.tableId().hashCode() + hash);
        };
  }
}
