package io.schemacache.mysql.fix.value;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.debezium.connector.mysql.RowDeserializers;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Slot;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;

/**
 * Decodes a TIME below zero. Debezium 1.9 negates each of its fields alone, so that two times can
 * give one value.
 */
public final class NegativeTime implements Consumer<StatefulTaskContext> {
  private static final int[] NANOS_PER_UNIT = {0, 10_000_000, 100_000, 1_000};

  private final Slot<EventDeserializer> events =
      new Slot<>(BinaryLogClient.class, "eventDeserializer");
  private final Slot<Map<EventType, EventDataDeserializer<?>>> decoders =
      new Slot<>(EventDeserializer.class, "eventDataDeserializers");

  public NegativeTime() throws ReflectiveOperationException {}

  /** Whether a decoder is Debezium's with this fix, and with no other change. */
  public static boolean owns(Object decoder) {
    return decoder.getClass().getEnclosingClass() == NegativeTime.class;
  }

  @Override
  public void accept(StatefulTaskContext context) {
    decoders
        .get(events.get(context.getBinaryLogClient()))
        .replaceAll((type, stock) -> fixed(stock));
  }

  private static EventDataDeserializer<?> fixed(EventDataDeserializer<?> stock) {
    for (Class<? extends EventDataDeserializer<?>> ours :
        Arrays.<Class<? extends EventDataDeserializer<?>>>asList(
            Inserts.class, Updates.class, Deletes.class)) {
      if (stock.getClass() == ours.getSuperclass()) {
        return Copies.subclass(stock, ours);
      }
    }
    return stock;
  }

  //   One big-endian number, offset by its top bit:
  //   | sign: 2 | hour: 10 | minute: 6 | second: 6 | fraction: 0 to 3 bytes |
  private static Duration read(int digits, ByteArrayInputStream in) throws IOException {
    int bits = 8 * ((digits + 1) / 2);
    long signed = new BigInteger(1, in.read(3 + bits / 8)).longValue() - (0x800000L << bits);
    long whole = Math.abs(signed) >>> bits;
    Duration time =
        Duration.ofSeconds(
            3600 * (whole >>> 12) + 60 * ((whole >>> 6) & 63) + (whole & 63),
            (Math.abs(signed) & ((1 << bits) - 1)) * NANOS_PER_UNIT[bits / 8]);
    return signed < 0 ? time.negated() : time;
  }

  // No constructor runs: an instance is a copy of Debezium's.

  private static final class Inserts extends RowDeserializers.WriteRowsDeserializer {
    private Inserts() {
      super(null);
    }

    @Override
    protected Serializable deserializeTimeV2(int digits, ByteArrayInputStream in)
        throws IOException {
      return read(digits, in);
    }
  }

  private static final class Updates extends RowDeserializers.UpdateRowsDeserializer {
    private Updates() {
      super(null);
    }

    @Override
    protected Serializable deserializeTimeV2(int digits, ByteArrayInputStream in)
        throws IOException {
      return read(digits, in);
    }
  }

  private static final class Deletes extends RowDeserializers.DeleteRowsDeserializer {
    private Deletes() {
      super(null);
    }

    @Override
    protected Serializable deserializeTimeV2(int digits, ByteArrayInputStream in)
        throws IOException {
      return read(digits, in);
    }
  }
}
