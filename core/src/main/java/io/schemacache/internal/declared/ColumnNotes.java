package io.schemacache.internal.declared;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.runtime.serializer.TableIdSerializer;
import org.apache.flink.cdc.runtime.serializer.schema.DataTypeSerializer;

/** Some tables' columns and a flag, as notes. This is a stored format. */
final class ColumnNotes {
  //   | flag: 1 | tables: 4 | for each: id | columns: 4 | for each: name | type |
  private final NoteFormat format;

  ColumnNotes(String prefix) {
    this.format = new NoteFormat(prefix);
  }

  Map<String, String> write(boolean flag, Map<TableId, List<Column>> tables) throws IOException {
    DataTypeSerializer types = new DataTypeSerializer();
    return format.write(
        out -> {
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
        });
  }

  /**
   * Moves an offset's notes into {@code tables}. Returns the flag, or nothing if there were no
   * notes.
   */
  Optional<Boolean> take(Map<String, String> offset, Map<TableId, List<Column>> tables)
      throws IOException {
    DataTypeSerializer types = new DataTypeSerializer();
    return format.take(
        offset,
        in -> {
          boolean flag = in.readBoolean();
          for (int left = in.readInt(); left > 0; left--) {
            List<Column> columns = new ArrayList<>();
            tables.put(TableIdSerializer.INSTANCE.deserialize(in), columns);
            for (int more = in.readInt(); more > 0; more--) {
              columns.add(Column.physicalColumn(in.readUTF(), types.deserialize(in)));
            }
          }
          return flag;
        });
  }
}
