package io.schemacache.internal.declared;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.AlterColumnTypeEvent;
import org.apache.flink.cdc.common.event.DropColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.utils.SchemaMergingUtils;
import org.apache.flink.cdc.runtime.serializer.schema.DataTypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.function.FunctionUtils;
import org.apache.flink.util.function.ThrowingRunnable;

/**
 * Under {@code lenient}, a sink keeps a column that has been dropped or renamed. When its name
 * comes back, Flink CDC adds it a second time, and the job fails. So the source widens the kept
 * column if need be, and the pipeline's registry leaves the second one out.
 */
final class KeptColumns {
  private static final String NOTE = "kept.";

  /** Before Flink CDC 3.3, the registry is another, and nothing merges types. */
  private static final boolean CAN_MERGE =
      DataType.class.getResource("/org/apache/flink/cdc/common/utils/SchemaMergingUtils.class")
          != null;

  private KeptColumns() {}

  /**
   * Notes the columns that a change takes away, and returns the events that must come before it.
   */
  static List<SchemaChangeEvent> follow(
      TableId table, Schema before, Schema after, TableNotes notes) {
    List<SchemaChangeEvent> events = new ArrayList<>();
    if (!CAN_MERGE) {
      return events;
    }
    String name = TableNotes.nameOf(table);
    for (Column gone : onlyIn(before, after)) {
      keep(name, gone, notes);
    }
    for (Column column : onlyIn(after, before)) {
      String kept = notes.get(name, NOTE + column.getName());
      if (kept != null) {
        notes.markStale(
            name,
            "column "
                + column.getName()
                + " has the name of an earlier one, whose values a lenient sink has kept");
        DataType wide = keep(name, column, notes);
        if (!wide.equals(typeIn(kept))) {
          events.addAll(widening(table, column.getName(), wide));
        }
      }
    }
    return events;
  }

  /** Takes the columns that the sink has already out of an event of the registry's. */
  static void leaveOut(AddColumnEvent event, Schema sinks) {
    event
        .getAddedColumns()
        .removeIf(added -> sinks.getColumn(added.getAddColumn().getName()).isPresent());
  }

  /**
   * The registry passes on only a change to a column that the source has. Of these three, the sink
   * gets the second.
   */
  private static List<SchemaChangeEvent> widening(TableId table, String column, DataType wide) {
    return Arrays.asList(
        new AddColumnEvent(
            table,
            Collections.singletonList(
                new AddColumnEvent.ColumnWithPosition(
                    Column.physicalColumn(column, wide.notNull())))),
        new AlterColumnTypeEvent(table, Collections.singletonMap(column, wide)),
        new DropColumnEvent(table, Collections.singletonList(column)));
  }

  /** Returns and notes the type that holds this column and each earlier one of its name. */
  private static DataType keep(String table, Column column, TableNotes notes) {
    String kept = notes.get(table, NOTE + column.getName());
    DataType type = column.getType().nullable();
    if (kept != null) {
      type =
          SchemaMergingUtils.getLeastCommonSchema(alone(typeIn(kept)), alone(type))
              .getColumnDataTypes()
              .get(0);
    }
    notes.put(table, NOTE + column.getName(), textOf(type));
    return type;
  }

  private static Schema alone(DataType type) {
    return Schema.newBuilder().physicalColumn("column", type).build();
  }

  private static List<Column> onlyIn(Schema one, Schema other) {
    return one.getColumns().stream()
        .filter(column -> !other.getColumn(column.getName()).isPresent())
        .collect(Collectors.toList());
  }

  private static String textOf(DataType type) {
    DataOutputSerializer out = new DataOutputSerializer(16);
    ThrowingRunnable.unchecked(() -> new DataTypeSerializer().serialize(type, out)).run();
    return Base64.getEncoder().encodeToString(out.getCopyOfBuffer());
  }

  private static DataType typeIn(String text) {
    return FunctionUtils.uncheckedSupplier(
            () ->
                new DataTypeSerializer()
                    .deserialize(new DataInputDeserializer(Base64.getDecoder().decode(text))))
        .get();
  }
}
