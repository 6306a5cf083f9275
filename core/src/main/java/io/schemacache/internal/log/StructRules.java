package io.schemacache.internal.log;

import io.debezium.relational.Column;
import io.debezium.relational.ValueConverter;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** What an adapter knows of its connector's converters. */
public interface StructRules {
  /** Returns the connector's class of converters, whose lambdas have no state. */
  String converterClass();

  /** Returns the direct way for a column that has such a converter, or null if it has none. */
  @Nullable StructKind kindOf(Column column, Schema schema, ValueConverter converter)
      throws ReflectiveOperationException;
}
