package io.schemacache.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.schemacache.mysql.binlog.BinlogReplay;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A made-up binlog with more and wider tables than the plans have room for. */
final class WideBinlog {
  private static final int COLUMNS = 1_000;
  private static final int TABLES = 5_000;
  private static final int CAPTURED_TABLES = 500;
  private static final byte TABLE_MAP = 19;
  private static final byte WRITE_ROWS = 23;

  private WideBinlog() {}

  /** Plays one row of NULLs for each table, and returns the replay. */
  static BinlogReplay play(BinlogReplay replay) throws IOException {
    replay.handle(
        ddl(
            IntStream.range(0, COLUMNS)
                .mapToObj(i -> "c" + i + " INT")
                .collect(Collectors.joining(", ", "CREATE TABLE t0 (", ")"))));
    for (int table = 1; table < CAPTURED_TABLES; table++) {
      replay.handle(ddl("CREATE TABLE t" + table + " LIKE t0"));
    }
    for (int table = 0; table < TABLES; table++) {
      replay.handle(replay.decode(tableMap(table)));
      byte[] allColumnsAllNull = new byte[2 * COLUMNS / 8];
      Arrays.fill(allColumnsAllNull, (byte) -1);
      replay.handle(replay.decode(finish(columnCount(start(WRITE_ROWS)).put(allColumnsAllNull))));
    }
    return replay;
  }

  private static ByteArrayInputStream tableMap(int table) {
    ByteBuffer event = start(TABLE_MAP);
    for (String name : List.of(BinlogReplay.DATABASE, "t" + table)) {
      event.put((byte) name.length()).put(name.getBytes(UTF_8)).put((byte) 0);
    }
    columnCount(event);
    // Integers of random widths, so that no two tables share a plan. They have no metadata.
    new Random(table).ints(COLUMNS, 1, 4).forEach(type -> event.put((byte) type));
    return finish(event.put((byte) 0).put(new byte[COLUMNS / 8]));
  }

  /** Writes the header, table id 0 and no flags. */
  private static ByteBuffer start(byte type) {
    return ByteBuffer.allocate(2 * COLUMNS)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(4, type)
        .position(19 + 8);
  }

  private static ByteBuffer columnCount(ByteBuffer event) {
    return event.put((byte) 252).putShort((short) COLUMNS);
  }

  private static ByteArrayInputStream finish(ByteBuffer event) {
    byte[] bytes = new byte[event.position()];
    event.putInt(9, bytes.length).get(0, bytes);
    return new ByteArrayInputStream(bytes);
  }

  private static Event ddl(String sql) {
    EventHeaderV4 header = new EventHeaderV4();
    header.setEventType(EventType.QUERY);
    QueryEventData query = new QueryEventData();
    query.setDatabase(BinlogReplay.DATABASE);
    query.setSql(sql);
    return new Event(header, query);
  }
}
