package io.schemacache.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * A table of random columns, reproducible from its seed, so that equal schemas can be made again.
 */
public final class RandomTable {
  private final List<RandomColumn> columns = new ArrayList<>();
  private final TestTable table;

  public RandomTable(String name, long seed, int width, boolean odd) {
    Random random = new Random(seed);
    Schema[] schemas = new Schema[width];
    int oddColumn = odd ? random.nextInt(width) : -1;
    for (int i = 0; i < width; i++) {
      RandomColumn column =
          i == oddColumn ? RandomColumn.odd(random) : RandomColumn.ordinary(random);
      SchemaBuilder schema = column.type().get();
      if (random.nextInt(4) > 0) {
        schema.optional();
      }
      if (random.nextInt(4) == 0 && schema.type() != Schema.Type.STRUCT) {
        schema.defaultValue(column.values().apply(random));
      }
      columns.add(column);
      schemas[i] = schema.build();
    }
    table = TestTable.of(name, schemas);
  }

  public SourceRecord change(Random random) {
    return switch (random.nextInt(4)) {
      case 0 -> table.change("r", null, row(random));
      case 1 -> table.change("c", null, row(random));
      case 2 -> table.change("d", row(random), null);
      default -> update(random);
    };
  }

  /** Changes anything from none to all of the columns. */
  private SourceRecord update(Random random) {
    long seed = random.nextLong();
    Struct after = row(new Random(seed));
    Struct before = row(new Random(seed));
    Struct other = row(random);
    boolean shared = random.nextBoolean();
    int changedOfFour = random.nextInt(5);
    for (Field field : table.schema().fields()) {
      Object old = before.getWithoutDefault(field.name());
      if (random.nextInt(4) < changedOfFour) {
        after.put(field, other.getWithoutDefault(field.name()));
      } else if (shared && (old instanceof String || old instanceof Number)) {
        after.put(field, old); // As the binlog plans leave an unchanged value.
      }
    }
    return table.change("u", before, after);
  }

  public SourceRecord alter() {
    return table.alter();
  }

  public Struct row(Random random) {
    Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      Schema schema = table.schema().fields().get(i).schema();
      if (!schema.isOptional() || random.nextInt(5) > 0) {
        values[i] = withSchema(columns.get(i).values().apply(random), schema);
      }
    }
    return table.row(values);
  }

  private static Object withSchema(Object value, Schema schema) {
    if (!(value instanceof Struct struct)) {
      return value;
    }
    Struct copy = new Struct(schema);
    schema.fields().forEach(field -> copy.put(field, struct.get(field.name())));
    return copy;
  }
}
