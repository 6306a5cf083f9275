package io.schemacache.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binlog events for more tables, or odder ones, than a server could write in a test's time. */
public final class MadeUpEvents {
  private static final byte TABLE_MAP = 19;
  private static final byte WRITE_ROWS = 23;

  private MadeUpEvents() {}

  /** Maps an id to the table {@code t<id>}, with columns of these type codes. */
  public static byte[] tableMap(int id, byte[] types, byte... metadata) {
    ByteBuffer event = start(TABLE_MAP, id, 2 * types.length + metadata.length);
    for (String name : List.of(BinlogReplay.DATABASE, "t" + id)) {
      event.put((byte) name.length()).put(name.getBytes(UTF_8)).put((byte) 0);
    }
    count(count(event, types.length).put(types), metadata.length).put(metadata);
    return finish(event.put(new byte[(types.length + 7) / 8]));
  }

  /** Inserts one row, given each column's bytes, or null. */
  public static byte[] insert(int id, byte[]... cells) {
    ByteBuffer event = count(start(WRITE_ROWS, id, 16 * cells.length), cells.length);
    byte[] present = new byte[(cells.length + 7) / 8];
    byte[] nulls = present.clone();
    Arrays.fill(present, (byte) -1);
    for (int i = 0; i < cells.length; i++) {
      nulls[i / 8] |= (byte) (cells[i] == null ? 1 << (i % 8) : 0);
    }
    event.put(present).put(nulls);
    Stream.of(cells).filter(Objects::nonNull).forEach(event::put);
    return finish(event);
  }

  /** Returns the types of integer columns of 1, 2 or 4 bytes, which differ for each table. */
  public static byte[] integers(int table, int columns) {
    Random random = new Random(table);
    byte[] types = new byte[columns];
    for (int i = 0; i < columns; i++) {
      types[i] = (byte) random.nextInt(1, 4);
    }
    return types;
  }

  /** Returns a table map and one row for a table of {@link #integers}. */
  public static List<byte[]> rowOfIntegers(int table, int columns) {
    byte[] types = integers(table, columns);
    return List.of(
        tableMap(table, types),
        insert(
            table,
            IntStream.range(0, columns)
                .mapToObj(i -> new byte[1 << (types[i] - 1)])
                .toArray(byte[][]::new)));
  }

  public static Event ddl(String sql) {
    EventHeaderV4 header = new EventHeaderV4();
    header.setEventType(EventType.QUERY);
    QueryEventData query = new QueryEventData();
    query.setDatabase(BinlogReplay.DATABASE);
    query.setSql(sql);
    return new Event(header, query);
  }

  /** Writes the header, the table's id and no flags. */
  private static ByteBuffer start(byte type, int id, int room) {
    return ByteBuffer.allocate(100 + room)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(4, type)
        .putInt(19, id)
        .position(19 + 8);
  }

  private static ByteBuffer count(ByteBuffer event, int count) {
    return count < 251 ? event.put((byte) count) : event.put((byte) 252).putShort((short) count);
  }

  private static byte[] finish(ByteBuffer event) {
    byte[] bytes = new byte[event.position()];
    event.putInt(9, bytes.length).get(0, bytes);
    return bytes;
  }
}
