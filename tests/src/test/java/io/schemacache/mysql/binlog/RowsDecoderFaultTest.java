package io.schemacache.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.debezium.connector.mysql.RowDeserializers.WriteRowsDeserializer;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.testkit.Logs;
import java.io.IOException;
import java.io.Serializable;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** One of the two decoders fails on an event that the other can read. */
class RowsDecoderFaultTest {
  private final Supervisor supervisor =
      new Supervisor("binlog", new Subtask(CacheOptions.DEFAULTS));
  private final BinlogReplay stock = new BinlogReplay(Map.of());
  private final BinlogReplay planned = new BinlogReplay(Map.of());

  RowsDecoderFaultTest() throws ReflectiveOperationException {}

  @Test
  void ourOwnFailureIsLoggedOnceAndStockReadsTheEvent() throws Exception {
    planWithCellsThatThrow(() -> new IllegalStateException("secret"));
    String log = Logs.all(this::replayTwice);
    assertThat(log)
        .containsOnlyOnce("binlog plans failed on an event")
        .contains("IllegalStateException", "CellReader")
        .doesNotContain("secret");
    assertThat(supervisor.counters.get(Count.HANDED_OVER_ROWS)).isPositive();
    assertThat(supervisor.mayRun()).isTrue();
  }

  @Test
  void aFailureToLinkEndsThePlansAndStockReadsTheEvent() throws Exception {
    planWithCellsThatThrow(() -> new NoSuchMethodError("gone"));
    assertThat(Logs.of(this::replayTwice))
        .singleElement()
        .asString()
        .contains("WARN", "plans are off", "gone");
    assertThat(supervisor.mayRun()).isFalse();
  }

  private void planWithCellsThatThrow(Supplier<Throwable> failure)
      throws ReflectiveOperationException {
    plan(
        new WriteRowsDeserializer(tableMaps(planned)) {
          private boolean wholeEvent;

          @Override
          public WriteRowsEventData deserialize(ByteArrayInputStream in) throws IOException {
            wholeEvent = true;
            try {
              return super.deserialize(in);
            } finally {
              wholeEvent = false;
            }
          }

          @Override
          protected Serializable deserializeCell(
              ColumnType type, int meta, int length, ByteArrayInputStream in) throws IOException {
            if (!wholeEvent) {
              throw Failures.rethrow(failure.get());
            }
            return super.deserializeCell(type, meta, length, in);
          }
        });
  }

  @Test
  void aFailureOfStockAloneReachesTheCallerAndEndsThePlans() throws Exception {
    stock.events.setEventDataDeserializer(EventType.EXT_WRITE_ROWS, failing(stock));
    plan(failing(planned));
    assertThat(Logs.of(this::replayTwice))
        .singleElement()
        .asString()
        .contains("ERROR", "where stock threw java.lang.IllegalStateException")
        .doesNotContain("secret");
    assertThat(supervisor.mayRun()).isFalse();
    assertThat(supervisor.counters.get(Count.DECODED_ROWS)).isZero();
  }

  private void replayTwice() throws IOException {
    new BinlogDifferential(stock, planned)
        .check(BinlogDifferential.recorded())
        .check(BinlogDifferential.recorded());
  }

  private void plan(WriteRowsDeserializer behind) throws ReflectiveOperationException {
    behind.setMayContainExtraInformation(true);
    planned.events.setEventDataDeserializer(
        EventType.EXT_WRITE_ROWS,
        new RowsDecoder(
            RowsEvent.WRITE_2,
            behind,
            new EventBody(),
            new TableMapDecoder(new TableMapEventDataDeserializer(), new EventBody(), supervisor),
            new CellConfirmations(),
            supervisor));
  }

  private static WriteRowsDeserializer failing(BinlogReplay replay)
      throws ReflectiveOperationException {
    return new WriteRowsDeserializer(tableMaps(replay)) {
      @Override
      public WriteRowsEventData deserialize(ByteArrayInputStream in) throws IOException {
        in.read(in.available());
        throw new IllegalStateException("secret");
      }
    };
  }

  private static Map<Long, TableMapEventData> tableMaps(BinlogReplay replay)
      throws ReflectiveOperationException {
    return ClientAccess.tableMapsOf(
        (AbstractRowsEventDataDeserializer<?>)
            replay.events.getEventDataDeserializer(EventType.EXT_WRITE_ROWS));
  }
}
