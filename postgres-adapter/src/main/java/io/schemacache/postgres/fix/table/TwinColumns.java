package io.schemacache.postgres.fix.table;

import io.debezium.relational.TableId;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.postgres.fix.reader.MessageCheck;
import io.schemacache.postgres.fix.reader.Relation;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Stops at two columns whose names differ only in letter case. Debezium's table keeps one of them.
 */
public final class TwinColumns implements MessageCheck {
  private final Predicate<TableId> captured;

  /**
   * The tables that have had no change since they were described. One that is passed over stops
   * nothing.
   */
  private final Map<Integer, Relation> unchecked = new HashMap<>();

  public TwinColumns(Predicate<TableId> captured) {
    this.captured = captured;
  }

  @Override
  public void describe(Relation relation) {
    if (captured.test(relation.table)) {
      unchecked.put(relation.id, relation);
    }
  }

  @Override
  public void see(byte type, ByteBuffer message, boolean dropped) {
    Relation relation =
        dropped || unchecked.isEmpty()
            ? null
            : unchecked.remove(MessageCheck.relationOf(type, message));
    if (relation != null) {
      refuse(relation.table, relation.columnNames());
    }
  }

  public static void refuse(TableId table, Collection<String> columns) {
    Map<String, String> seen = new HashMap<>();
    for (String column : columns) {
      String twin = seen.put(column.toLowerCase(Locale.ROOT), column);
      if (twin != null) {
        throw Stop.at(
            table,
            column,
            "differs from column "
                + twin
                + " only in letter case, so the connector takes them for one."
                + " Rename one of them, and "
                + Stop.READ_AGAIN
                + ".");
      }
    }
  }
}
