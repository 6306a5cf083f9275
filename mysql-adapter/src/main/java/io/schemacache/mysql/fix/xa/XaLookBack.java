package io.schemacache.mysql.fix.xa;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.network.SSLSocketFactory;
import io.debezium.connector.mysql.EventDataDeserializationExceptionData;
import io.debezium.data.Envelope;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.mysql.fix.reader.BinlogReading;
import io.schemacache.mysql.fix.value.UnreadableEvents;
import java.io.IOException;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.cdc.connectors.mysql.debezium.DebeziumUtils;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Reads an XA transaction's events from the binlog again, on a second connection. That borrows the
 * first one's decoders, so it is for the first one's thread, between two events.
 */
final class XaLookBack {
  private final Slot<EventDeserializer> decoders =
      new Slot<>(BinaryLogClient.class, "eventDeserializer");
  private final Slot<SSLSocketFactory> sockets =
      new Slot<>(BinaryLogClient.class, "sslSocketFactory");

  XaLookBack() throws ReflectiveOperationException {}

  XaUndo.Surroundings around(BinlogReading reading) {
    StatefulTaskContext context = reading.context;
    Set<Envelope.Operation> skipped = context.getConnectorConfig().getSkippedOperations();
    return new XaUndo.Surroundings() {
      @Override
      public boolean isCaptured(TableMapEventData table) {
        return context
                .getDatabaseSchema()
                .schemaFor(
                    new io.debezium.relational.TableId(table.getDatabase(), null, table.getTable()))
            != null;
      }

      @Override
      public boolean isPassedOn(Event rows) {
        EventData data = rows.getData();
        return UnreadableEvents.isWanted(rows, context)
            && !skipped.contains(
                data instanceof WriteRowsEventData
                    ? Envelope.Operation.CREATE
                    : data instanceof DeleteRowsEventData
                        ? Envelope.Operation.DELETE
                        : Envelope.Operation.UPDATE);
      }

      @Override
      public void readAgain(XaTransaction transaction, long position, Predicate<Event> reader)
          throws IOException {
        read(context, transaction, position, reader);
      }

      @Override
      public int queuedRows() {
        return context.getQueue().totalCapacity() - context.getQueue().remainingCapacity();
      }

      @Override
      public boolean isRunning() {
        return reading.isRunning();
      }
    };
  }

  private void read(
      StatefulTaskContext context,
      XaTransaction transaction,
      long position,
      Predicate<Event> reader)
      throws IOException {
    BinaryLogClient first = context.getBinaryLogClient();
    BinaryLogClient client =
        DebeziumUtils.createBinaryClient(context.getSourceConfig().getDbzConfiguration());
    client.setBlocking(false); // It then has no server id, so it displaces no replica.
    client.setKeepAlive(false);
    client.setSSLMode(first.getSSLMode());
    client.setSslSocketFactory(sockets.orNull(first));
    client.setEventDeserializer(decoders.get(first));
    client.setBinlogFilename(transaction.file);
    client.setBinlogPosition(position);
    Reading reading = new Reading(client, transaction, reader);
    client.registerLifecycleListener(reading);
    client.registerEventListener(reading);
    client.connect();
    if (reading.isElsewhere
        || (!reading.done
            && !context.getConnection().availableBinlogFiles().contains(transaction.file))) {
      throw new Stop(
          "The XA transaction "
              + transaction.id
              + " has been rolled back, and the binlog file with its XA PREPARE is gone. The sink"
              + " holds rows of it. Raise binlog_expire_logs_seconds above the time that a transaction"
              + " stays prepared. Then empty the sink's tables, and start the job anew with a snapshot.");
    }
    if (!reading.done) {
      throw new IOException(
          "Reading " + transaction.file + " again for an XA ROLLBACK failed", reading.failure);
    }
  }

  private static final class Reading extends BinaryLogClient.AbstractLifecycleListener
      implements BinaryLogClient.EventListener {
    private final BinaryLogClient client;
    private final XaTransaction transaction;
    private final Predicate<Event> reader;
    boolean done;

    /** Whether the place has another event, as on another server of a cluster. */
    boolean isElsewhere;

    @Nullable Exception failure;

    Reading(BinaryLogClient client, XaTransaction transaction, Predicate<Event> reader) {
      this.client = client;
      this.transaction = transaction;
      this.reader = reader;
    }

    @Override
    public void onEvent(Event event) {
      EventData data = event.getData();
      EventHeaderV4 header = event.getHeader();
      // The server starts with two events of its own, which have no position.
      if (done || failure != null || header.getNextPosition() == 0) {
        return;
      }
      if (data instanceof EventDataDeserializationExceptionData) {
        fail(((EventDataDeserializationExceptionData) data).getCause());
        return;
      }
      isElsewhere =
          header.getPosition() == transaction.position
              && !(data instanceof QueryEventData
                  && ((QueryEventData) data)
                      .getSql()
                      .equals(XaTransactions.START + transaction.id));
      done = isElsewhere || !reader.test(event);
      if (done) {
        disconnect();
      }
    }

    @Override
    public void onCommunicationFailure(BinaryLogClient same, Exception cause) {
      failure = cause;
    }

    @Override
    public void onEventDeserializationFailure(BinaryLogClient same, Exception cause) {
      fail(cause);
    }

    private void fail(Exception cause) {
      failure = cause;
      disconnect();
    }

    private void disconnect() {
      try {
        client.disconnect();
      } catch (IOException e) {
        failure = e;
      }
    }
  }
}
