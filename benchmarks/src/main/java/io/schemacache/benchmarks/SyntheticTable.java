package io.schemacache.benchmarks;

import io.schemacache.testkit.TestTable;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * A table with its own schema instance, which makes records of random values, a tenth of them NULL.
 */
final class SyntheticTable {
  private final List<ColumnType> columns;
  private final TestTable table;

  SyntheticTable(String name, List<ColumnType> columns) {
    this(
        columns,
        TestTable.of(name, columns.stream().map(ColumnType::schema).toArray(Schema[]::new)));
  }

  private SyntheticTable(List<ColumnType> columns, TestTable table) {
    this.columns = columns;
    this.table = table;
  }

  /** Returns a table whose row schema has no name. */
  static SyntheticTable unnamed(List<ColumnType> columns) {
    SchemaBuilder row = SchemaBuilder.struct();
    for (int i = 0; i < columns.size(); i++) {
      row.field("c" + i, columns.get(i).schema());
    }
    return new SyntheticTable(columns, new TestTable("t", row.build()));
  }

  Schema schema() {
    return table.schema();
  }

  /**
   * Makes a record for one of Debezium's operation codes. An UPDATE changes a tenth of the columns.
   */
  SourceRecord change(String op, Random random) {
    return switch (op) {
      case "u" -> update(0.1, random);
      case "d" -> table.change(op, row(random), null);
      default -> table.change(op, null, row(random));
    };
  }

  /**
   * An unchanged column has equal values in the two images, in objects of their own, as from a
   * binlog.
   */
  SourceRecord update(double changedShare, Random random) {
    long[] before = random.longs(columns.size()).toArray();
    long[] after =
        Arrays.stream(before)
            .map(seed -> random.nextDouble() < changedShare ? random.nextLong() : seed)
            .toArray();
    return table.change("u", row(before), row(after));
  }

  Struct row(Random random) {
    return row(random.longs(columns.size()).toArray());
  }

  private Struct row(long[] seeds) {
    Object[] values = new Object[seeds.length];
    for (int i = 0; i < seeds.length; i++) {
      Random random = new Random(seeds[i]);
      if (random.nextInt(10) > 0) {
        values[i] = columns.get(i).value(random);
      }
    }
    return table.row(values);
  }
}
