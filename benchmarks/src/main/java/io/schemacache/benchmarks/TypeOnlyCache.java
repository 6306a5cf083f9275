package io.schemacache.benchmarks;

import java.util.IdentityHashMap;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.data.Schema;

/**
 * The rival: keeps each schema's row type and nothing else, which is the idea of apache/flink-cdc
 * pull request 4458. It is given every advantage: one identity look-up, no bound, and no misses.
 */
final class TypeOnlyCache implements SchemaDataTypeInference {
  private final SchemaDataTypeInference stock;
  private final IdentityHashMap<Schema, DataType> types = new IdentityHashMap<>();

  TypeOnlyCache(SchemaDataTypeInference stock) {
    this.stock = stock;
  }

  @Override
  public DataType infer(Object value, Schema schema) {
    return types.computeIfAbsent(schema, key -> stock.infer(value, key));
  }
}
