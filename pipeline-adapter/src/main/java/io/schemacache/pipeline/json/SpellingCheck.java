package io.schemacache.pipeline.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeFamily;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.common.types.DataTypes;

/**
 * Finds how stock's serializer writes each type, by giving it samples in a table of ours. Their
 * messages go nowhere.
 */
final class SpellingCheck {
  private static final String NAME = "schema_cache_sample";
  private static final TableId TABLE = TableId.tableId(NAME, NAME);

  private final JsonFormat format;
  private final Map<DataType, Optional<Spelling>> found = new HashMap<>();

  SpellingCheck(JsonFormat format) {
    this.format = format;
  }

  /** Returns the spelling that gives stock's bytes, if one does. */
  Optional<Spelling> of(DataType type) {
    return found.computeIfAbsent(
        general(type),
        general ->
            format.spellingsOf(general).stream().filter(way -> agrees(general, way)).findFirst());
  }

  /** A length makes no difference, and would leave the number of types unbounded. */
  private static DataType general(DataType type) {
    if (type.is(DataTypeFamily.CHARACTER_STRING)) {
      return DataTypes.STRING();
    } else if (type.is(DataTypeRoot.ARRAY)) {
      DataType element = type.getChildren().get(0);
      return DataTypes.ARRAY(general(element).copy(element.isNullable()));
    }
    return type.is(DataTypeFamily.BINARY_STRING) ? DataTypes.BYTES() : type.nullable();
  }

  private boolean agrees(DataType type, Spelling way) {
    Schema schema = Schema.newBuilder().physicalColumn(NAME, type).primaryKey(NAME).build();
    try {
      format.byStock(new CreateTableEvent(TABLE, schema));
      JsonRow ours =
          new JsonRow(
              format.fieldsOf(TABLE, schema, false), schema, same -> way.stocks, format.escapes());
      for (int number = 0; number < Samples.COUNT; number++) {
        RecordData row = Samples.row(Collections.singletonList(type), number);
        String message =
            new String(
                requireNonNull(format.byStock(DataChangeEvent.insertEvent(TABLE, row))), UTF_8);
        if (!message.contains(new String(ours.toBytes(row), UTF_8))) {
          return false;
        }
      }
      return true;
    } catch (Exception | LinkageError e) {
      return false; // Then stock's code gets the real rows, and fails on them in its own way.
    }
  }
}
