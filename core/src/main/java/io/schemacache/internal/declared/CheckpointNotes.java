package io.schemacache.internal.declared;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.runtime.serializer.TableIdSerializer;
import org.apache.flink.cdc.runtime.serializer.schema.DataTypeSerializer;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.core.memory.DataOutputViewStreamWrapper;
import org.jspecify.annotations.Nullable;

/**
 * What a restored pipeline has been told of its tables. Stock declares each anew, as the database
 * or the split has it then. The pipeline keeps the old declaration, and reads or casts rows by
 * that.
 *
 * <p>So the declarations go into each checkpoint, as notes in the offset of the log's split. Stock
 * ignores them, and drops them with the offset at the next record.
 */
public final class CheckpointNotes {
  //   A note is a key, with the value 0, since stock parses each of a Postgres offset as a number:
  //   schema-cache.1.<part's number>.<part>
  //   The parts are the Base64 of these bytes, deflated:
  //   | began with stock: 1 | tables: 4 | for each: id | columns: 4 | for each: name | type |
  private static final String PREFIX = "schema-cache.1.";

  /** Jackson refuses a key of more than 50,000 characters. */
  private static final int PART = 20_000;

  private final Map<TableId, Schema> declared;

  /** From the checkpoint, for the tables that have not been declared since. */
  private final Map<TableId, List<Column>> remembered = new HashMap<>();

  private final Map<TableId, List<Column>> inSplit = new HashMap<>();
  private boolean beganWithStock;
  private boolean followsSnapshot;
  private @Nullable Map<String, String> notes;

  CheckpointNotes(Map<TableId, Schema> declared) {
    this.declared = declared;
  }

  /** Takes in the log's split, and returns its offset without the notes. */
  public Map<String, String> read(Map<String, String> offset, boolean restored, boolean hasChunks)
      throws IOException {
    Map<String, String> rest = new HashMap<>(offset);
    rest.keySet().removeIf(key -> key.startsWith(PREFIX));
    String text =
        offset.keySet().stream()
            .filter(key -> key.startsWith(PREFIX))
            .sorted()
            .map(key -> key.substring(key.lastIndexOf('.') + 1))
            .collect(Collectors.joining());
    if (text.isEmpty()) {
      beganWithStock |= restored;
      followsSnapshot = hasChunks;
    } else {
      decode(Base64.getDecoder().decode(text));
    }
    changed();
    return rest;
  }

  /** Returns an offset with the notes, for a checkpoint. */
  public Map<String, String> write(Map<String, String> offset) throws IOException {
    if (notes == null) {
      String text = Base64.getEncoder().encodeToString(encode());
      notes = new HashMap<>();
      for (int at = 0; at < text.length(); at += PART) {
        notes.put(
            String.format(
                Locale.ROOT,
                "%s%06d.%s",
                PREFIX,
                at / PART,
                text.substring(at, Math.min(at + PART, text.length()))),
            "0");
      }
    }
    Map<String, String> all = new HashMap<>(offset);
    all.putAll(notes);
    return all;
  }

  /** Returns the tables that an offset has declarations of. */
  public static Set<TableId> tablesIn(Map<String, String> offset) throws IOException {
    CheckpointNotes history = new CheckpointNotes(Collections.emptyMap());
    history.read(offset, true, false);
    return history.remembered.keySet();
  }

  /** Takes in a split's tables, on a release that does not declare those itself. */
  public void noteSplit(Map<TableId, List<Column>> tables) {
    inSplit.putAll(tables);
    inSplit.keySet().removeAll(declared.keySet());
  }

  /** Whether the log has come straight from a snapshot, whose checkpoints have no notes. */
  boolean followsSnapshot() {
    return followsSnapshot;
  }

  void changed() {
    notes = null;
  }

  /** Whether the pipeline may hold a declaration that stock, or our 0.3.0, made. */
  boolean beganWithStock() {
    return beganWithStock;
  }

  /** Returns a table as it was at the split's offset, which DDL further on may have changed. */
  Schema asStockHadIt(TableId table, Schema today) {
    List<Column> then = inSplit.remove(table);
    return then == null ? today : today.copy(detailed(then, today.getColumns()));
  }

  /** Returns the columns that the checkpoint has for a table, once. */
  Optional<List<Column>> take(TableId table, List<Column> today) {
    return Optional.ofNullable(remembered.remove(table)).map(then -> detailed(then, today));
  }

  /** Adds today's comments and defaults to names and types. */
  private static List<Column> detailed(List<Column> then, List<Column> today) {
    Map<String, Column> byName =
        today.stream().collect(Collectors.toMap(Column::getName, column -> column));
    return then.stream()
        .map(
            column ->
                ColumnCorrector.retyped(
                    byName.getOrDefault(column.getName(), column), column.getType()))
        .collect(Collectors.toList());
  }

  private byte[] encode() throws IOException {
    Map<TableId, List<Column>> tables = new HashMap<>(remembered);
    declared.forEach((table, schema) -> tables.put(table, schema.getColumns()));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataTypeSerializer types = new DataTypeSerializer();
    try (DataOutputViewStreamWrapper out =
        new DataOutputViewStreamWrapper(
            new BufferedOutputStream(new DeflaterOutputStream(bytes)))) {
      out.writeBoolean(beganWithStock);
      out.writeInt(tables.size());
      for (Map.Entry<TableId, List<Column>> table : tables.entrySet()) {
        TableIdSerializer.INSTANCE.serialize(table.getKey(), out);
        out.writeInt(table.getValue().size());
        for (Column column : table.getValue()) {
          out.writeUTF(column.getName());
          types.serialize(column.getType(), out);
        }
      }
    }
    return bytes.toByteArray();
  }

  private void decode(byte[] bytes) throws IOException {
    DataTypeSerializer types = new DataTypeSerializer();
    try (DataInputViewStreamWrapper in =
        new DataInputViewStreamWrapper(new InflaterInputStream(new ByteArrayInputStream(bytes)))) {
      beganWithStock = in.readBoolean();
      for (int tables = in.readInt(); tables > 0; tables--) {
        List<Column> columns = new ArrayList<>();
        remembered.put(TableIdSerializer.INSTANCE.deserialize(in), columns);
        for (int left = in.readInt(); left > 0; left--) {
          columns.add(Column.physicalColumn(in.readUTF(), types.deserialize(in)));
        }
      }
    }
  }
}
