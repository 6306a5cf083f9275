package io.schemacache.postgres.fix.table;

import static java.util.Objects.requireNonNull;

import io.debezium.relational.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The captured tables without REPLICA IDENTITY FULL. This links to no connector: the trial asks it
 * too.
 */
public final class WeakIdentities {
  private final Connection database;
  private final Function<String, @Nullable String> debezium;
  private final List<Leaf> leaves;

  WeakIdentities(
      Connection database, Function<String, @Nullable String> debezium, List<Leaf> leaves) {
    this.database = database;
    this.debezium = debezium;
    this.leaves = leaves;
  }

  /** Returns those whose changes do not come under a name. */
  public WeakIdentities besides(TableId table) {
    return new WeakIdentities(
        database,
        debezium,
        leaves.stream()
            .filter(leaf -> !table.equals(leaf.publishedAs))
            .collect(Collectors.toList()));
  }

  public boolean isEmpty() {
    return leaves.isEmpty();
  }

  /**
   * Returns the captured tables of those that have had an UPDATE or a DELETE, as far as the server
   * has counted.
   */
  public List<TableId> changed() {
    return leaves.stream()
        .filter(leaf -> leaf.changes)
        .map(leaf -> requireNonNull(leaf.publishedAs))
        .collect(Collectors.toList());
  }

  /** Names each with its remedy, on a line of its own. */
  public String describe() throws SQLException {
    StringBuilder text =
        new StringBuilder(
            "These tables do not have REPLICA IDENTITY FULL, so the job would stop at their first UPDATE or DELETE. A table that only gets INSERTs can stay as it is.");
    for (Leaf leaf : leaves) {
      text.append("\n  ")
          .append(leaf.id)
          .append(": ")
          .append(
              new TableFacts(database, debezium, true, leaf.id)
                  .wayToFullIdentity(Collections.singletonList(leaf.id)));
    }
    return text.toString();
  }
}
