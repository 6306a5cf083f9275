package io.schemacache.internal.log;

import io.debezium.relational.StructGenerator;
import io.debezium.relational.TableId;
import io.debezium.relational.ValueConverter;
import java.util.Arrays;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;

/**
 * Makes a row's struct of the very converters that Debezium's generator has. That one would log a
 * converter's failure along with the row, and leave the column NULL.
 */
final class CheckedGenerator implements StructGenerator {
  final DebeziumAccess parts;
  private final StructGenerator stock;
  private final TableId table;
  private final Schema schema;
  private final int leastCells;

  CheckedGenerator(StructGenerator stock, TableId table, Schema schema)
      throws ReflectiveOperationException {
    this.parts = new DebeziumAccess(stock);
    this.stock = stock;
    this.table = table;
    this.schema = schema;
    this.leastCells = Arrays.stream(parts.cells).max().orElse(-1) + 1;
  }

  @Override
  public Struct generateValue(Object[] row) {
    if (row.length < leastCells) {
      return stock.generateValue(row); // It throws.
    }
    Struct struct = new Struct(schema);
    for (int i = 0; i < parts.cells.length; i++) {
      ValueConverter converter = parts.converters[i];
      if (converter instanceof CheckedConverter) {
        put(struct, parts.fields[i], (CheckedConverter) converter, row[parts.cells[i]]);
      } else if (converter != null) {
        StructPlan.putCustom(struct, parts.fields[i], converter, row, parts.cells[i], table);
      }
    }
    return struct;
  }

  @SuppressWarnings("UnusedException") // Its message holds the value.
  private static void put(Struct struct, Field field, CheckedConverter converter, Object cell) {
    try {
      struct.put(field, converter.convert(cell));
    } catch (DataException e) {
      throw converter.refusal("it does not fit the record's schema");
    }
  }
}
