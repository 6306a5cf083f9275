package io.schemacache.internal.reread;

import io.debezium.relational.Table;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What an enumerator's checkpoint says of the tables that are read again. Immutable. */
final class RereadNotes {
  static final RereadNotes NONE =
      new RereadNotes(Collections.emptyList(), Collections.emptyMap(), Collections.emptySet());

  /** The entries of the option that have been served. */
  final List<String> served;

  /** The tables that are being read, each with its columns and key as they were at the start. */
  final Map<String, String> pending;

  /** The tables that the job has captured once, and no longer does. */
  final Set<String> gone;

  RereadNotes(List<String> served, Map<String, String> pending, Set<String> gone) {
    this.served = served;
    this.pending = pending;
    this.gone = gone;
  }

  RereadNotes finished() {
    return new RereadNotes(served, Collections.emptyMap(), gone);
  }

  boolean isEmpty() {
    return served.isEmpty() && pending.isEmpty() && gone.isEmpty();
  }

  static String shapeOf(Table table) {
    return table.primaryKeyColumnNames()
        + table.columns().stream()
            .map(
                column ->
                    column.name()
                        + " "
                        + column.typeName()
                        + " "
                        + column.length()
                        + " "
                        + column.scale().orElse(0)
                        + " "
                        + column.enumValues())
            .collect(Collectors.joining(","));
  }
}
