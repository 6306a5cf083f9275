package io.schemacache.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;

/** Reads what a SQL or JSON job emitted. Neither has a row's key, so the database names that. */
final class EmittedRows {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Replica replica;
  private final DatabaseServer server;
  private final Map<String, List<String>> keys = new HashMap<>();

  EmittedRows(Replica replica, DatabaseServer server) {
    this.replica = replica;
    this.server = server;
  }

  void accept(Api.Emitted emitted) throws IOException, SQLException {
    String table = emitted.tableId().getTableName();
    if (!keys.containsKey(table)) {
      keys.put(
          table,
          server.query(
              ("SELECT column_name FROM information_schema.key_column_usage u JOIN information_schema.table_constraints c"
                      + " USING (constraint_name, table_schema, table_name)"
                      + " WHERE constraint_type = 'PRIMARY KEY' AND table_schema = '%s' AND table_name = '%s'")
                  .formatted(server.schemaOf(server.database()), table)));
    }
    if (emitted.value() instanceof Row row) {
      if (table.equals("zz_mark") && row.getKind() == RowKind.UPDATE_BEFORE) {
        return; // The marks change during the snapshot, so they may be repeated.
      }
      Map<String, String> cells = new HashMap<>();
      row.getFieldNames(true).forEach(name -> cells.put(name, cell(row.getField(name))));
      boolean old = row.getKind() == RowKind.UPDATE_BEFORE || row.getKind() == RowKind.DELETE;
      boolean mark = table.equals("zz_mark") && row.getKind() == RowKind.UPDATE_AFTER;
      replica.change(table, keys.get(table), old || mark ? cells : null, old ? null : cells);
      return;
    }
    JsonNode change = JSON.readTree((String) emitted.value());
    JsonConverter schemas = new JsonConverter();
    schemas.configure(Map.of(), false);
    change.findParents("default").forEach(column -> ((ObjectNode) column).remove("default"));
    Struct value =
        (Struct) parse(change.get("payload"), schemas.asConnectSchema(change.get("schema")));
    if (value.get("op").equals("t")) {
      replica.truncate(table);
    }
    replica.record(
        table,
        keys.get(table),
        value.get("op").equals("u"),
        StructCells.of(value.getStruct("before")),
        StructCells.of(value.getStruct("after")));
  }

  private static String cell(Object value) {
    if (value instanceof LocalDateTime time) {
      return Cell.micros(time.toInstant(ZoneOffset.UTC));
    } else if (value instanceof Instant instant) {
      return Cell.micros(instant);
    } else if (value instanceof LocalDate date) {
      return Cell.days(date.toEpochDay());
    } else if (value instanceof LocalTime time) {
      return Long.toString(time.toNanoOfDay() / 1_000_000);
    } else if (value instanceof byte[] bytes) {
      return Cell.bytes(bytes);
    } else if (value instanceof Boolean flag) {
      return flag ? "1" : "0";
    } else if (value instanceof Float number) {
      return Double.toString(number);
    }
    return value instanceof BigDecimal ? Cell.number(value) : Objects.toString(value, null);
  }

  /** Connect's own reader would take NaN for 0. */
  private static Object parse(JsonNode node, Schema schema) throws IOException {
    if (node.isNull()) {
      return null;
    }
    return switch (schema.type()) {
      case STRUCT -> {
        Struct struct = new Struct(schema);
        for (Field field : schema.fields()) {
          struct.put(field, parse(node.get(field.name()), field.schema()));
        }
        yield struct;
      }
      case ARRAY -> {
        List<Object> elements = new ArrayList<>();
        for (JsonNode element : node) {
          elements.add(parse(element, schema.valueSchema()));
        }
        yield elements;
      }
      case BYTES ->
          Decimal.LOGICAL_NAME.equals(schema.name())
              ? Decimal.toLogical(schema, node.binaryValue())
              : node.binaryValue();
      case FLOAT32 -> Float.valueOf(node.asText());
      case FLOAT64 -> Double.valueOf(node.asText());
      case BOOLEAN -> node.booleanValue();
      case INT16 -> node.shortValue();
      case INT32 -> node.intValue();
      case INT64 -> node.longValue();
      default -> node.textValue();
    };
  }
}
