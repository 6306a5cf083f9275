package io.schemacache.mysql.fix;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.RotateEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.XAPrepareEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.network.SSLSocketFactory;
import io.debezium.connector.mysql.EventDataDeserializationExceptionData;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.runtime.Stop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.cdc.connectors.mysql.debezium.DebeziumUtils;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Reads an XA transaction's rows from the binlog again, on a second connection. That borrows the
 * first one's decoders, so it is for the first one's thread, between two events.
 */
final class XaLookBack {
  private static final long FIRST_EVENT = 4;

  private final Slot<EventDeserializer> decoders =
      new Slot<>(BinaryLogClient.class, "eventDeserializer");
  private final Slot<SSLSocketFactory> sockets =
      new Slot<>(BinaryLogClient.class, "sslSocketFactory");

  XaLookBack() throws ReflectiveOperationException {}

  /** Returns the captured tables' maps and rows events of a transaction that starts at a place. */
  List<Event> readAt(
      StatefulTaskContext context,
      String id,
      String file,
      long position,
      Predicate<TableMapEventData> captured)
      throws IOException {
    return read(context, file, position, new Search(id, captured, position))
        .orElseThrow(() -> gone(id));
  }

  /** The same for the last transaction of this id before a place, file by file backwards. */
  List<Event> searchBefore(
      StatefulTaskContext context,
      String id,
      String file,
      long position,
      Predicate<TableMapEventData> captured)
      throws IOException {
    List<String> files = context.getConnection().availableBinlogFiles();
    long end = position;
    for (int i = files.indexOf(file); i >= 0; i--) {
      Optional<List<Event>> found =
          read(context, files.get(i), FIRST_EVENT, new Search(id, captured, end));
      if (found.isPresent()) {
        return found.get();
      }
      end = Long.MAX_VALUE;
    }
    throw gone(id);
  }

  private static Stop gone(String id) {
    return new Stop(
        "The XA transaction "
            + id
            + " has been rolled back, and the binlog file with its XA PREPARE is gone. The sink may"
            + " hold rows of it. Raise binlog_expire_logs_seconds above the time that a transaction"
            + " stays prepared. Then empty the sink's tables, and start the job anew with a snapshot.");
  }

  private Optional<List<Event>> read(
      StatefulTaskContext context, String file, long position, Search search) throws IOException {
    BinaryLogClient first = context.getBinaryLogClient();
    BinaryLogClient client =
        DebeziumUtils.createBinaryClient(context.getSourceConfig().getDbzConfiguration());
    client.setBlocking(false); // It then has no server id, so it displaces no replica.
    client.setKeepAlive(false);
    client.setSSLMode(first.getSSLMode());
    client.setSslSocketFactory(sockets.orNull(first));
    client.setEventDeserializer(decoders.get(first));
    client.setBinlogFilename(file);
    client.setBinlogPosition(position);
    client.registerLifecycleListener(search);
    client.registerEventListener(
        event -> {
          if (!search.take(event)) {
            search.disconnect(client);
          }
        });
    client.connect();
    if (search.failure != null) {
      throw new IOException("Reading " + file + " again for an XA ROLLBACK failed", search.failure);
    }
    return Optional.ofNullable(search.found);
  }

  /** Finds the last transaction of an id that starts in one file, at or before a position. */
  private static final class Search extends BinaryLogClient.AbstractLifecycleListener {
    private final String start;
    private final Predicate<TableMapEventData> captured;
    private final long lastStart;
    private final Set<Long> capturedNumbers = new HashSet<>();
    private boolean inFile;
    private @Nullable List<Event> open;
    @Nullable List<Event> found;
    @Nullable Exception failure;

    Search(String id, Predicate<TableMapEventData> captured, long lastStart) {
      this.start = XaTransactions.START + id;
      this.captured = captured;
      this.lastStart = lastStart;
    }

    /** Returns whether to read on. */
    boolean take(Event event) {
      EventData data = event.getData();
      if (data instanceof QueryEventData && ((QueryEventData) data).getSql().equals(start)) {
        open = new ArrayList<>();
        capturedNumbers.clear();
      } else if (open != null) {
        collect(event, open);
      } else if (data instanceof RotateEventData) {
        // The first one names the file that was asked for.
        inFile = !inFile;
        return inFile;
      }
      return open != null || event.<EventHeaderV4>getHeader().getNextPosition() <= lastStart;
    }

    private void collect(Event event, List<Event> events) {
      EventData data = event.getData();
      if (data instanceof XAPrepareEventData) {
        found = events;
        open = null;
      } else if (data instanceof EventDataDeserializationExceptionData) {
        failure = ((EventDataDeserializationExceptionData) data).getCause();
      } else if (data instanceof TableMapEventData) {
        TableMapEventData map = (TableMapEventData) data;
        if (captured.test(map) && capturedNumbers.add(map.getTableId())) {
          events.add(event);
        }
      } else if (capturedNumbers.contains(XaUndo.tableOf(data))) {
        events.add(event);
      }
    }

    void disconnect(BinaryLogClient client) {
      try {
        client.disconnect();
      } catch (IOException e) {
        failure = e;
      }
    }

    @Override
    public void onCommunicationFailure(BinaryLogClient client, Exception cause) {
      failure = cause;
    }

    @Override
    public void onEventDeserializationFailure(BinaryLogClient client, Exception cause) {
      failure = cause;
      disconnect(client);
    }
  }
}
