package io.schemacache.internal.log;

import io.debezium.relational.Column;
import io.debezium.relational.TableId;
import io.debezium.relational.ValueConverter;
import io.schemacache.internal.runtime.Stop;
import org.jspecify.annotations.Nullable;

/** One of the connector's own converters. It stops the job where Debezium would put a NULL. */
final class CheckedConverter implements ValueConverter {
  final ValueConverter unchecked;
  private final ValueFixes fixes;
  private final TableId table;
  private final Column column;

  CheckedConverter(ValueConverter unchecked, ValueFixes fixes, TableId table, Column column) {
    this.unchecked = unchecked;
    this.fixes = fixes;
    this.table = table;
    this.column = column;
  }

  @Override
  @SuppressWarnings("UnusedException") // A cause's message may hold the value.
  public @Nullable Object convert(@Nullable Object cell) {
    Object value;
    try {
      value = unchecked.convert(cell);
    } catch (BadValue e) {
      throw stop(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      throw refusal(e.getClass().getName());
    }
    if (value == null && cell != null && !fixes.meansNull(cell)) {
      throw refusal("it would be NULL");
    }
    return value;
  }

  private Unconvertible stop(String explanation) {
    return new Unconvertible(Stop.at(table, column.name(), explanation));
  }

  Unconvertible refusal(String cause) {
    return stop(
        String.format(
            "holds a value of type %s that the connector cannot convert (%s).%s",
            column.typeName(), cause, Stop.CHANGE_OR_EXCLUDE));
  }
}
