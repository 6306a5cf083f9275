package io.schemacache.postgres.pgoutput;

import static java.util.Objects.requireNonNull;

import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.relational.Table;
import io.schemacache.internal.cache.Budget;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.runtime.LeaveToStock;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The plan of each relation that the stream has described. For the reader's thread. */
final class CellPlans {
  private final PostgresSchema schema;
  private final Supervisor supervisor;
  private final Map<Integer, CellPlan> byRelation = new HashMap<>();
  private long relationMessages;
  private long sweptAt;
  private long bytes;

  CellPlans(PostgresSchema schema, Supervisor supervisor) {
    this.schema = schema;
    this.supervisor = supervisor;
  }

  /**
   * Has each plan checked at its next use. Such a message can change another relation's table, or
   * the meaning of a type's name.
   */
  void relationDescribed() {
    relationMessages++;
  }

  /** Returns null if the relation is not captured. */
  @Nullable CellPlan of(int relation, TypeRegistry registry) throws LeaveToStock {
    CellPlan known = byRelation.get(relation);
    return known != null && known.checkedAt == relationMessages
        ? known
        : check(relation, known, registry);
  }

  private @Nullable CellPlan check(int relation, @Nullable CellPlan known, TypeRegistry registry)
      throws LeaveToStock {
    if (known != null) {
      bytes -= requireNonNull(byRelation.remove(relation)).bytes();
    }
    Table table = schema.tableFor(relation);
    if (table == null) {
      return null;
    }
    if (isFull() && sweptAt != relationMessages) {
      // The plans of relations that have been dropped are never checked again.
      byRelation.values().removeIf(plan -> plan.checkedAt != relationMessages);
      bytes = byRelation.values().stream().mapToLong(CellPlan::bytes).sum();
      sweptAt = relationMessages;
    }
    if (isFull()) {
      supervisor.noRoomFor(table.id());
      throw new LeaveToStock();
    }
    CellPlan fresh = new CellPlan(table, registry);
    CellPlan plan = known != null && known.isSameAs(fresh) ? known : fresh;
    plan.checkedAt = relationMessages;
    byRelation.put(relation, plan);
    bytes += plan.bytes();
    return plan;
  }

  private boolean isFull() {
    return bytes >= Budget.CELL_PLANS && byRelation.size() >= supervisor.leastTables();
  }
}
