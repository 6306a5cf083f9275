package io.schemacache.pipeline.json;

import io.schemacache.internal.row.RowView;
import io.schemacache.internal.row.Slots;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import org.apache.flink.cdc.common.data.binary.BinaryArrayData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DecimalType;
import org.apache.flink.core.memory.MemorySegment;

/** How the sinks write the types that are not times. */
public final class JsonValues {
  private JsonValues() {}

  /** Returns the ways of Jackson, which has no way for any other type. */
  public static List<Spelling> of(DataType type, Escapes escapes) {
    switch (type.getTypeRoot()) {
      case BOOLEAN:
        return Spelling.of((row, start, slot, out) -> out.put((byte) slot == 0 ? "false" : "true"));
      case TINYINT:
        return Spelling.of((row, start, slot, out) -> out.number((byte) slot));
      case SMALLINT:
        return Spelling.of((row, start, slot, out) -> out.number((short) slot));
      case INTEGER:
        return Spelling.of((row, start, slot, out) -> out.number(Slots.toInt(slot)));
      case BIGINT:
        return Spelling.of((row, start, slot, out) -> out.number(slot));
      case FLOAT:
        return Spelling.of(
            (row, start, slot, out) -> {
              float value = Float.intBitsToFloat((int) slot);
              out.put(Float.isFinite(value) ? Float.toString(value) : "\"" + value + '"');
            });
      case DOUBLE:
        return Spelling.of(
            (row, start, slot, out) -> {
              double value = Double.longBitsToDouble(slot);
              out.put(Double.isFinite(value) ? Double.toString(value) : "\"" + value + '"');
            });
      case CHAR:
      case VARCHAR:
        return Spelling.of((row, start, slot, out) -> out.quote(row, start, slot, escapes));
      case BINARY:
      case VARBINARY:
        return Spelling.of(
            (row, start, slot, out) ->
                out.put('"').put(Base64.getEncoder().encode(row.bytesOf(start, slot))).put('"'));
      case DECIMAL:
        DecimalType decimal = (DecimalType) type;
        return Spelling.of(
            new JsonDecimal(decimal, false, false),
            new JsonDecimal(decimal, true, false),
            new JsonDecimal(decimal, false, true),
            new JsonDecimal(decimal, true, true));
      default:
        return Collections.emptyList();
    }
  }

  /* An array: | size, an int | null bits, in ints | elements of 1, 2, 4 or 8 bytes | variable part | */
  static JsonValue array(DataType type, JsonValue element) {
    int width = BinaryArrayData.calculateFixLengthPartSize(type);
    return (row, start, slot, out) -> {
      int array = RowView.offset(start, slot);
      int size = row.words.getInt(array);
      int at = array + BinaryArrayData.calculateHeaderInBytes(size);
      out.put('[');
      for (int i = 0; i < size; i++, at += width) {
        if (i > 0) {
          out.put(',');
        }
        if ((row.bytes[array + 4 + (i >>> 3)] & (1 << (i & 7))) != 0) {
          out.put("null");
        } else {
          element.write(row, array, slotAt(row.words, at, width), out);
        }
      }
      out.put(']');
    };
  }

  private static long slotAt(MemorySegment words, int at, int width) {
    if (width >= 4) {
      return width == 8 ? words.getLong(at) : words.getInt(at);
    }
    return width == 2 ? words.getShort(at) : words.get(at);
  }
}
