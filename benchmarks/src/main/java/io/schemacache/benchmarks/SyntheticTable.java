package io.schemacache.benchmarks;

import io.schemacache.testkit.TestTable;
import java.util.List;
import java.util.Random;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * A table with its own schema instance, which makes records of random values, a tenth of them NULL.
 */
final class SyntheticTable {
  private final List<ColumnType> columns;
  private final TestTable table;

  SyntheticTable(String name, List<ColumnType> columns) {
    this.columns = columns;
    this.table =
        TestTable.of(name, columns.stream().map(ColumnType::schema).toArray(Schema[]::new));
  }

  Schema schema() {
    return table.schema();
  }

  /** Makes a record for one of Debezium's operation codes: r, c, u or d. */
  SourceRecord change(String op, Random random) {
    boolean hasBefore = op.equals("u") || op.equals("d");
    return table.change(op, hasBefore ? row(random) : null, op.equals("d") ? null : row(random));
  }

  Struct row(Random random) {
    return table.row(
        columns.stream()
            .map(column -> random.nextInt(10) == 0 ? null : column.value(random))
            .toArray());
  }
}
