package io.schemacache.internal.declared;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.runtime.serializer.TableIdSerializer;
import org.apache.flink.cdc.runtime.serializer.schema.DataTypeSerializer;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.core.memory.DataOutputViewStreamWrapper;

/** Some tables' columns and a flag, as keys of an offset. This is a stored format. */
final class NoteFormat {
  //   A note is a key, with the value 0, since stock parses each of a Postgres offset as a number:
  //   <prefix><part's number>.<part>
  //   The parts are the Base64 of these bytes, deflated:
  //   | flag: 1 | tables: 4 | for each: id | columns: 4 | for each: name | type |

  /** Jackson refuses a key of more than 50,000 characters. */
  private static final int PART = 20_000;

  private final String prefix;

  NoteFormat(String prefix) {
    this.prefix = prefix;
  }

  Map<String, String> write(boolean flag, Map<TableId, List<Column>> tables) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataTypeSerializer types = new DataTypeSerializer();
    try (DataOutputViewStreamWrapper out =
        new DataOutputViewStreamWrapper(
            new BufferedOutputStream(new DeflaterOutputStream(bytes)))) {
      out.writeBoolean(flag);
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
    String text = Base64.getEncoder().encodeToString(bytes.toByteArray());
    Map<String, String> notes = new HashMap<>();
    for (int at = 0; at < text.length(); at += PART) {
      notes.put(
          String.format(
              Locale.ROOT,
              "%s%06d.%s",
              prefix,
              at / PART,
              text.substring(at, Math.min(at + PART, text.length()))),
          "0");
    }
    return notes;
  }

  /**
   * Moves an offset's notes into {@code tables}. Returns the flag, or nothing if there were no
   * notes.
   */
  Optional<Boolean> take(Map<String, String> offset, Map<TableId, List<Column>> tables)
      throws IOException {
    String text =
        offset.keySet().stream()
            .filter(key -> key.startsWith(prefix))
            .sorted()
            .map(key -> key.substring(key.lastIndexOf('.') + 1))
            .collect(Collectors.joining());
    if (!offset.keySet().removeIf(key -> key.startsWith(prefix))) {
      return Optional.empty();
    }
    DataTypeSerializer types = new DataTypeSerializer();
    try (DataInputViewStreamWrapper in =
        new DataInputViewStreamWrapper(
            new InflaterInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text))))) {
      boolean flag = in.readBoolean();
      for (int left = in.readInt(); left > 0; left--) {
        List<Column> columns = new ArrayList<>();
        tables.put(TableIdSerializer.INSTANCE.deserialize(in), columns);
        for (int more = in.readInt(); more > 0; more--) {
          columns.add(Column.physicalColumn(in.readUTF(), types.deserialize(in)));
        }
      }
      return Optional.of(flag);
    }
  }
}
