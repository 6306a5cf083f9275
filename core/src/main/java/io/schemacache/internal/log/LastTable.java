package io.schemacache.internal.log;

import io.debezium.relational.TableId;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers a pure function's answer for the last table. Debezium asks for each row whether its
 * table is captured, which runs a regular expression per listed table, and what its topic is, which
 * takes a lock. Thread-safe.
 */
public final class LastTable<V> {
  private static final class Answer<V> {
    final TableId table;
    final V value;

    Answer(TableId table, V value) {
      this.table = table;
      this.value = value;
    }
  }

  private @Nullable Answer<V> last;

  public V get(TableId table, Supplier<V> function) {
    Answer<V> known = last;
    // TableId.equals alone takes `a.b`.c for a.`b.c`.
    if (known == null
        || !known.table.equals(table)
        || !Objects.equals(known.table.table(), table.table())) {
      known = new Answer<>(table, function.get());
      last = known;
    }
    return known.value;
  }
}
