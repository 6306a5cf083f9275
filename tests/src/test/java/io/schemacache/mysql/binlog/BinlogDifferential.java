package io.schemacache.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.schemacache.internal.reflect.PrevalidatedStruct;
import io.schemacache.internal.reflect.StructValues;
import io.schemacache.testkit.CountingConverter;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;

/** Gives stock and the plans the same events, and compares cells, structs and failures. */
final class BinlogDifferential {
  /** Every option that changes a converter or a column. */
  static final List<Map<String, String>> OPTIONS =
      List.of(
          Map.of(),
          Map.of(
              "time.precision.mode",
              "connect",
              "decimal.handling.mode",
              "double",
              "binary.handling.mode",
              "hex"),
          Map.of(
              "decimal.handling.mode",
              "string",
              "bigint.unsigned.handling.mode",
              "long",
              "binary.handling.mode",
              "base64",
              "enable.time.adjuster",
              "false"),
          Map.of(
              "column.exclude.list", ".*\\.c(2|.1)",
              "column.mask.with.3.chars", ".*\\.c.?3",
              "column.truncate.to.2.chars", ".*\\.c.?4",
              "column.mask.hash.SHA-256.with.salt.pepper", ".*\\.c.?5",
              "column.propagate.source.type", ".*"),
          Map.of("converters", "counting", "counting.type", CountingConverter.class.getName()));

  /** What came of one event. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
  record Result(Object[] content, List<Struct> structs, String failure, long allocated) {}

  final BinlogReplay stock;
  final BinlogReplay planned;

  BinlogDifferential(Map<String, String> options, long verifyEvery, boolean structsStayPrivate)
      throws Exception {
    this(
        new BinlogReplay(options), new BinlogReplay(options).plan(verifyEvery, structsStayPrivate));
  }

  BinlogDifferential(BinlogReplay stock, BinlogReplay planned) {
    this.stock = stock;
    this.planned = planned;
  }

  static List<byte[]> recorded() throws IOException {
    try (InputStream in = BinlogDifferential.class.getResourceAsStream("/binlog/recorded.binlog")) {
      return BinlogReplay.split(in.readAllBytes());
    }
  }

  static EventType typeOf(byte[] event) {
    return EventType.byEventNumber(event[4]);
  }

  BinlogDifferential check(List<byte[]> events) {
    events.forEach(event -> check(() -> new java.io.ByteArrayInputStream(event)));
    return this;
  }

  /** Returns the plans' result, with how much more than stock they allocated to decode it. */
  Result check(Supplier<InputStream> event) {
    Result expected = run(stock, event.get());
    Result actual = run(planned, event.get());
    assertThat(actual.failure()).isEqualTo(expected.failure());
    requireEqual(expected.content(), actual.content());
    assertThat(actual.structs().size()).isEqualTo(expected.structs().size());
    Set<Object> mutable = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < expected.structs().size(); i++) {
      Struct ours = actual.structs().get(i);
      requireEqual(StructValues.of(expected.structs().get(i)), StructValues.of(ours));
      if (ours instanceof PrevalidatedStruct) {
        expected.structs().get(i).validate();
      }
      for (Field field : ours.schema().fields()) {
        requireUnshared(StructValues.of(ours)[field.index()], field.schema(), mutable);
      }
    }
    return new Result(
        actual.content(),
        actual.structs(),
        actual.failure(),
        actual.allocated() - expected.allocated());
  }

  private static void requireEqual(Object[] expected, Object[] actual) {
    if (!Arrays.deepEquals(expected, actual)) {
      throw new AssertionError(
          "Expected "
              + Arrays.deepToString(expected)
              + "\n but was "
              + Arrays.deepToString(actual));
    }
  }

  /** Stock itself shares a column's default, and its empty fallback. */
  @SuppressWarnings("ByteBufferBackingArray") // Only its identity counts.
  private static void requireUnshared(Object value, Schema schema, Set<Object> seen) {
    Object content = value instanceof ByteBuffer buffer ? buffer.array() : value;
    boolean isMutable =
        content instanceof byte[] bytes
            ? bytes.length > 0
            : content instanceof Struct || content instanceof java.util.Date;
    if (isMutable && value != schema.defaultValue() && !seen.add(content)) {
      throw new AssertionError("Two images share a " + value.getClass());
    }
  }

  private static Result run(BinlogReplay replay, InputStream bytes) {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    ByteArrayInputStream in = new ByteArrayInputStream(bytes);
    long start = threads.getCurrentThreadAllocatedBytes();
    long allocated = 0;
    try {
      Event event;
      try {
        event = replay.decode(in);
      } finally {
        allocated = threads.getCurrentThreadAllocatedBytes() - start;
      }
      List<Struct> structs = event == null ? List.of() : replay.handle(event);
      return new Result(new Object[] {in.getPosition(), contentOf(event)}, structs, "", allocated);
    } catch (OutOfMemoryError e) {
      return new Result(new Object[0], List.of(), "out of memory", 0);
    } catch (IOException | RuntimeException e) {
      return new Result(
          new Object[] {in.getPosition()}, List.of(), e + " / " + e.getCause(), allocated);
    }
  }

  /** Does not use the plans' own comparison, which is under test too. */
  private static Object contentOf(Event event) {
    Object data = event == null ? null : event.getData();
    if (data instanceof WriteRowsEventData write) {
      return new Object[] {
        "write", write.getTableId(), write.getIncludedColumns(), cells(write.getRows().stream())
      };
    } else if (data instanceof DeleteRowsEventData delete) {
      return new Object[] {
        "delete", delete.getTableId(), delete.getIncludedColumns(), cells(delete.getRows().stream())
      };
    } else if (data instanceof UpdateRowsEventData update) {
      return new Object[] {
        update.getTableId(),
        update.getIncludedColumnsBeforeUpdate(),
        update.getIncludedColumns(),
        cells(update.getRows().stream().flatMap(row -> Stream.of(row.getKey(), row.getValue())))
      };
    }
    return String.valueOf(event);
  }

  private static Object[] cells(Stream<Serializable[]> images) {
    Object[] all = images.toArray();
    Set<Object> mutable = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Object image : all) {
      for (Object cell : (Object[]) image) {
        if ((cell instanceof BitSet || cell instanceof byte[]) && !mutable.add(cell)) {
          throw new AssertionError("Two images share a " + cell.getClass());
        }
      }
    }
    return all;
  }
}
