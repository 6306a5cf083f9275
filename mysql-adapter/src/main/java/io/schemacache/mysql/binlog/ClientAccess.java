package io.schemacache.mysql.binlog;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.reflect.Fields;
import java.io.IOException;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one way into the binlog client's private members. */
final class ClientAccess {
  private static final MethodHandle BLOCK_LENGTH;
  private static final MethodHandle SET_POSITION;
  private static final MethodHandle CELL;

  static {
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      BLOCK_LENGTH =
          lookup.unreflectGetter(Fields.topmost(ByteArrayInputStream.class, "blockLength"));
      SET_POSITION = lookup.unreflectSetter(Fields.topmost(ByteArrayInputStream.class, "pos"));
      Method cell =
          AbstractRowsEventDataDeserializer.class.getDeclaredMethod(
              "deserializeCell",
              ColumnType.class,
              int.class,
              int.class,
              ByteArrayInputStream.class);
      cell.setAccessible(true);
      CELL = lookup.unreflect(cell);
      // A later client with other field types must fail here, and not in the middle of an event.
      ByteArrayInputStream trial = new ByteArrayInputStream(new byte[0]);
      setPosition(trial, blockLength(trial));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The binlog client has changed: " + e, e);
    }
  }

  private ClientAccess() {}

  static EventDeserializer eventDeserializer(BinaryLogClient client)
      throws ReflectiveOperationException {
    return Fields.read(client, "eventDeserializer", EventDeserializer.class);
  }

  /** The public setter would have every TABLE_MAP parsed by stock as well as by a replacement. */
  @SuppressWarnings("unchecked")
  static Map<EventType, EventDataDeserializer<?>> decodersOf(EventDeserializer events)
      throws ReflectiveOperationException {
    return Fields.read(events, "eventDataDeserializers", Map.class);
  }

  /** Returns the very table maps by which stock's decoder would read an event. */
  @SuppressWarnings("unchecked")
  static Map<Long, TableMapEventData> tableMapsOf(AbstractRowsEventDataDeserializer<?> stock)
      throws ReflectiveOperationException {
    return Fields.read(stock, "tableMapEventByTableId", Map.class);
  }

  static @Nullable Serializable cell(
      AbstractRowsEventDataDeserializer<?> stock, ColumnType type, int meta, byte[] bytes)
      throws IOException {
    try {
      // The length is for CHAR, ENUM and SET, which the plans read themselves.
      return (Serializable) CELL.invokeExact(stock, type, meta, 0, new ByteArrayInputStream(bytes));
    } catch (Throwable t) {
      throw Failures.<IOException>rethrow(t);
    }
  }

  /** Returns the bytes left of the event's body, or -1 if its header gave no valid length. */
  static int blockLength(ByteArrayInputStream in) {
    try {
      return (int) BLOCK_LENGTH.invokeExact(in);
    } catch (Throwable t) {
      throw Failures.rethrow(t);
    }
  }

  /** Sets the position that the stream's error messages give. */
  static void setPosition(ByteArrayInputStream in, Integer position) {
    try {
      SET_POSITION.invokeExact(in, position);
    } catch (Throwable t) {
      throw Failures.rethrow(t);
    }
  }
}
