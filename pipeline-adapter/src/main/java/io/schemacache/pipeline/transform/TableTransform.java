package io.schemacache.pipeline.transform;

import io.schemacache.internal.plan.Plan;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.OperationType;
import org.jspecify.annotations.Nullable;

/**
 * Takes one table's changes through its rules. Each image goes by the first rule whose filter it
 * passes.
 */
final class TableTransform extends Plan {
  private final Rule[] rules;

  TableTransform(List<Rule> rules) {
    this.rules = rules.toArray(new Rule[0]);
  }

  void apply(DataChangeEvent change, Projector projector, Consumer<DataChangeEvent> out) {
    if (rules.length == 0) {
      out.accept(change);
      return;
    }
    long now = System.currentTimeMillis();
    Passed before = change.before() == null ? null : pass(change, false, now, projector);
    Passed after = change.after() == null ? null : pass(change, true, now, projector);
    if (before != null && after != null && !movesItsKey(change, before, after)) {
      after.rule.emit(DataChangeEvent.projectRecords(change, before.row, after.row), out);
      return;
    }
    // An UPDATE that leaves or enters a filter is a DELETE or an INSERT, as in stock from 3.6.
    if (before != null) {
      before.rule.emit(
          DataChangeEvent.deleteEvent(change.tableId(), before.row, change.meta()), out);
    }
    if (after != null) {
      after.rule.emit(
          change.op() == OperationType.UPDATE
              ? DataChangeEvent.insertEvent(change.tableId(), after.row, change.meta())
              : DataChangeEvent.projectRecords(change, null, after.row),
          out);
    }
  }

  private @Nullable Passed pass(
      DataChangeEvent change, boolean isAfter, long now, Projector projector) {
    for (Rule rule : rules) {
      RecordData row = rule.apply(change, isAfter, now, projector);
      if (row != null) {
        return new Passed(rule, row);
      }
    }
    return null;
  }

  /** A key such as {@code UUID()} differs in every image, though no row is under the old one. */
  private static boolean movesItsKey(DataChangeEvent change, Passed before, Passed after) {
    return (before.rule != after.rule
            || after.rule.keyInputs.differ(change.before(), change.after()))
        && after.rule.key.differ(before.row, after.row)
        && !after.rule.key.hasNull(before.row);
  }

  @Override
  public long bytes() {
    return Stream.of(rules).mapToLong(Rule::bytes).sum();
  }

  private static final class Passed {
    final Rule rule;
    final RecordData row;

    Passed(Rule rule, RecordData row) {
      this.rule = rule;
      this.row = row;
    }
  }
}
