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
  private long fullAt = -1;
  private final Budget.Account account;

  CellPlans(PostgresSchema schema, Supervisor supervisor) {
    this.schema = schema;
    this.supervisor = supervisor;
    this.account = supervisor.accountOf(Budget.CELL_PLANS);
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
      account.remove(requireNonNull(byRelation.remove(relation)).bytes());
    }
    Table table = schema.tableFor(relation);
    if (table == null) {
      return null;
    }
    // A table that was refused is refused at once, and not planned again for each of its rows.
    if (fullAt != relationMessages) {
      CellPlan fresh = new CellPlan(table, registry);
      CellPlan plan = known != null && known.isSameAs(fresh) ? known : fresh;
      if (account.tryAdd(plan.bytes()) || (sweep() && account.tryAdd(plan.bytes()))) {
        plan.checkedAt = relationMessages;
        byRelation.put(relation, plan);
        return plan;
      }
      fullAt = relationMessages;
    }
    supervisor.noRoomFor(table.id());
    throw new LeaveToStock();
  }

  /** Drops the plans that are not in use, such as those of dropped relations, if there are any. */
  private boolean sweep() {
    boolean dropped = byRelation.values().removeIf(plan -> plan.checkedAt != relationMessages);
    account.recount(byRelation.values().stream().mapToLong(CellPlan::bytes));
    return dropped;
  }
}
