package io.schemacache.mysql.fix.reader;

import io.debezium.function.BlockingConsumer;
import io.debezium.heartbeat.Heartbeat;
import io.debezium.pipeline.EventDispatcher;
import io.debezium.pipeline.spi.ChangeEventCreator;
import io.schemacache.internal.reflect.Slot;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The way to the changes and heartbeats that Debezium's dispatcher is about to put into its queue.
 */
final class OutgoingRecords {
  private final Slot<ChangeEventCreator> creator =
      new Slot<>(EventDispatcher.class, "changeEventCreator");
  private final Slot<Heartbeat> heartbeat = new Slot<>(EventDispatcher.class, "heartbeat");

  OutgoingRecords() throws ReflectiveOperationException {}

  void intercept(
      EventDispatcher<?, ?> dispatcher, Function<SourceRecord, @Nullable SourceRecord> function) {
    ChangeEventCreator next = creator.get(dispatcher);
    creator.set(
        dispatcher,
        record -> {
          SourceRecord given = function.apply(record);
          return given == null ? null : next.createDataChangeEvent(given);
        });
    heartbeat.set(dispatcher, new Intercepted(heartbeat.get(dispatcher), function));
  }

  private static final class Intercepted implements Heartbeat {
    private final Heartbeat stock;
    private final Function<SourceRecord, @Nullable SourceRecord> function;

    Intercepted(Heartbeat stock, Function<SourceRecord, @Nullable SourceRecord> function) {
      this.stock = stock;
      this.function = function;
    }

    @Override
    public void heartbeat(
        Map<String, ?> partition, Map<String, ?> offset, BlockingConsumer<SourceRecord> queue)
        throws InterruptedException {
      stock.heartbeat(partition, offset, before(queue));
    }

    @Override
    public void heartbeat(
        Map<String, ?> partition,
        Heartbeat.OffsetProducer offset,
        BlockingConsumer<SourceRecord> queue)
        throws InterruptedException {
      stock.heartbeat(partition, offset, before(queue));
    }

    @Override
    public void forcedBeat(
        Map<String, ?> partition, Map<String, ?> offset, BlockingConsumer<SourceRecord> queue)
        throws InterruptedException {
      stock.forcedBeat(partition, offset, before(queue));
    }

    @Override
    public boolean isEnabled() {
      return stock.isEnabled();
    }

    @Override
    public void close() {
      stock.close();
    }

    private BlockingConsumer<SourceRecord> before(BlockingConsumer<SourceRecord> queue) {
      return record -> {
        SourceRecord given = function.apply(record);
        if (given != null) {
          queue.accept(given);
        }
      };
    }
  }
}
