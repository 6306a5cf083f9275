package io.schemacache.postgres.pgoutput;

import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.relational.Column;
import io.debezium.relational.Table;
import io.debezium.util.Strings;
import io.schemacache.internal.cache.SchemaTraits;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** How to read the tuples of one relation. For the reader's thread. */
final class CellPlan {
  final Table table;
  final String quotedName;
  final PostgresType[] types;
  final CellKind[] kinds;

  /**
   * False if stock would leave a column out, put one elsewhere, or ask the server about its type
   * for every row.
   */
  final boolean usable;

  /** The columns for which stock has confirmed a value that was read directly. */
  final boolean[] confirmed;

  /** The forms of message that stock has confirmed, as bits. */
  int confirmedForms;

  /** How many relation messages had come when this plan was last found to hold. */
  long checkedAt;

  CellPlan(Table table, TypeRegistry registry) {
    List<Column> columns = table.columns();
    this.table = table;
    this.quotedName = table.id().toDoubleQuotedString();
    this.types =
        columns.stream()
            .map(column -> registry.get(column.typeName()))
            .toArray(PostgresType[]::new);
    this.usable =
        types.length > 0
            && IntStream.range(0, types.length)
                .allMatch(
                    i ->
                        types[i].getOid() != PostgresType.UNKNOWN.getOid()
                            && positionOf(columns.get(i)) == i + 1);
    this.kinds = Arrays.stream(types).map(CellKind::of).toArray(CellKind[]::new);
    this.confirmed = new boolean[types.length];
  }

  @SuppressWarnings("ReferenceEquality") // Equal types may differ in their parents.
  boolean isSameAs(CellPlan other) {
    return table == other.table
        && IntStream.range(0, types.length).allMatch(i -> types[i] == other.types[i]);
  }

  /** Estimates the heap that this plan takes, erring high. */
  long bytes() {
    return 256 + SchemaTraits.bytes(quotedName) + 9L * types.length;
  }

  private int positionOf(Column column) {
    Column found = table.columnWithName(Strings.unquoteIdentifierPart(column.name()));
    return found == null ? -1 : found.position();
  }
}
