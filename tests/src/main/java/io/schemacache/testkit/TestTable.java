package io.schemacache.testkit;

import java.util.Map;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** A table of one shape, which makes change records as Debezium's MySQL connector does. */
public final class TestTable {
  private static final Schema SOURCE =
      SchemaBuilder.struct()
          .name("io.debezium.connector.mysql.Source")
          .field("db", Schema.STRING_SCHEMA)
          .field("table", Schema.OPTIONAL_STRING_SCHEMA)
          .field("ts_ms", Schema.INT64_SCHEMA)
          .build();
  private static final Schema DDL_KEY =
      SchemaBuilder.struct()
          .name(StandInDeserializer.DDL_KEY_NAME)
          .field("databaseName", Schema.STRING_SCHEMA)
          .build();
  private static final Schema DDL_VALUE =
      SchemaBuilder.struct()
          .field("source", SOURCE)
          .field("historyRecord", Schema.STRING_SCHEMA)
          .build();

  private final String name;
  private final String topic;
  private final Schema schema;
  private final Schema envelope;

  public TestTable(String name, Schema schema) {
    this(name, schema, schema);
  }

  public TestTable(String name, Schema before, Schema after) {
    this.name = name;
    this.topic = "server.db." + name;
    this.schema = after;
    this.envelope =
        SchemaBuilder.struct()
            .name(topic + ".Envelope")
            .field("before", before)
            .field("after", after)
            .field("source", SOURCE)
            .field("op", Schema.STRING_SCHEMA)
            .field("ts_ms", Schema.OPTIONAL_INT64_SCHEMA)
            .build();
  }

  /** Returns a table whose columns are named c0, c1 and so on. */
  public static TestTable of(String name, Schema... columns) {
    SchemaBuilder row = SchemaBuilder.struct().name("server.db." + name + ".Value").optional();
    for (int i = 0; i < columns.length; i++) {
      row.field("c" + i, columns[i]);
    }
    return new TestTable(name, row.build());
  }

  public static SchemaBuilder decimal(int precision, int scale) {
    return Decimal.builder(scale)
        .parameter("connect.decimal.precision", Integer.toString(precision))
        .optional();
  }

  public Schema schema() {
    return schema;
  }

  public Struct row(Object... values) {
    Struct row = new Struct(schema);
    for (int i = 0; i < values.length; i++) {
      if (values[i] != null) {
        row.put(schema.fields().get(i), values[i]);
      }
    }
    return row;
  }

  public SourceRecord insert(Object... values) {
    return change("c", null, row(values));
  }

  public SourceRecord change(String op, Struct before, Struct after) {
    Struct value =
        new Struct(envelope).put("op", op).put("source", source()).put("ts_ms", 1_700_000_000_000L);
    if (before != null) {
      value.put("before", before);
    }
    if (after != null) {
      value.put("after", after);
    }
    return new SourceRecord(Map.of(), Map.of(), topic, envelope, value);
  }

  /** Returns a DDL record for this table, which the official deserializer can parse too. */
  public SourceRecord alter() {
    Struct value =
        new Struct(DDL_VALUE)
            .put("source", source())
            .put(
                "historyRecord",
                "{\"databaseName\":\"db\",\"ddl\":\"ALTER TABLE `"
                    + name
                    + "` DROP COLUMN gone\"}");
    return new SourceRecord(
        Map.of(),
        Map.of(),
        "server",
        DDL_KEY,
        new Struct(DDL_KEY).put("databaseName", "db"),
        DDL_VALUE,
        value);
  }

  private Struct source() {
    return new Struct(SOURCE).put("db", "db").put("table", name).put("ts_ms", 1_700_000_000_000L);
  }
}
