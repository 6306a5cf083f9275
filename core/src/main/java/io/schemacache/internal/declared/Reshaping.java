package io.schemacache.internal.declared;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeFamily;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.common.types.DataTypes;

/**
 * What the log's DDL says of a table that has changed with no event of stock's. Names are in any
 * letter case.
 */
public final class Reshaping {
  private final Map<String, Column> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> explained = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** From each old name to the new one. */
  final Map<String, String> renamed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  volatile boolean taken;

  /**
   * Describes a table's new shape.
   *
   * @param columns as stock would declare them
   * @param explained the columns that a statement has added or dropped
   */
  public Reshaping(List<Column> columns, Map<String, String> renamed, Set<String> explained) {
    columns.forEach(column -> this.columns.put(column.getName(), column));
    this.renamed.putAll(renamed);
    this.explained.addAll(explained);
  }

  static Reshaping unknown() {
    return new Reshaping(Collections.emptyList(), Collections.emptyMap(), Collections.emptySet());
  }

  /** Whether the first row of this shape has reached the task. */
  public boolean isTaken() {
    return taken;
  }

  Optional<Column> column(String name) {
    return Optional.ofNullable(columns.get(name));
  }

  boolean explains(Collection<String> names) {
    return explained.containsAll(names);
  }

  /**
   * Returns the declared columns that have become longer, finer or nullable, with their new types.
   */
  Map<String, DataType> widened(List<Column> declared) {
    Map<String, DataType> widened = new HashMap<>();
    for (Column column : declared) {
      DataType old = column.getType();
      DataType now = column(column.getName()).map(Column::getType).orElse(old);
      boolean isAlike =
          now.is(old.getTypeRoot())
              ? !now.is(DataTypeRoot.DECIMAL)
              : Stream.of(DataTypeFamily.CHARACTER_STRING, DataTypeFamily.BINARY_STRING)
                  .anyMatch(family -> now.is(family) && old.is(family));
      DataType type =
          (isAlike && sizeOf(now) > sizeOf(old) ? now : old)
              .copy(old.isNullable() || now.isNullable());
      if (!type.equals(old)) {
        widened.put(column.getName(), type);
      }
    }
    return widened;
  }

  private static int sizeOf(DataType type) {
    return DataTypes.getLength(type).orElse(DataTypes.getPrecision(type).orElse(0));
  }
}
