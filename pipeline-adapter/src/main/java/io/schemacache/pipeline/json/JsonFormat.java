package io.schemacache.pipeline.json;

import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.jspecify.annotations.Nullable;

/** What the plans must know of one serializer of stock's. */
public interface JsonFormat {
  /** Returns the table as stock's serializer has it, if it does. */
  @Nullable Schema schemaOf(TableId table) throws ReflectiveOperationException;

  /** Has stock's serializer take an event, and returns a row's message. */
  byte @Nullable [] byStock(Event event) throws Exception;

  /** Returns the fields of a row's object, in their order. */
  Map<String, JsonField> fieldsOf(TableId table, Schema schema, boolean deleted) throws Exception;

  /** Returns each way in which some release or option writes a type. A self-check picks one. */
  List<Spelling> spellingsOf(DataType type);

  Escapes escapes();

  /** Whether a message has text around its row, and both images of an UPDATE. */
  default boolean hasEnvelope() {
    return false;
  }
}
