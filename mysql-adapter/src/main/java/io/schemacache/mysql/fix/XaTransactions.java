package io.schemacache.mysql.fix;

import com.github.shyiko.mysql.binlog.BinaryLogClient.EventListener;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.XAPrepareEventData;
import io.debezium.relational.TableId;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Undoes an XA transaction that is rolled back, and keeps the offsets inside one restorable.
 *
 * <p>The binlog has such a transaction's rows at its XA PREPARE, and Debezium passes them on there.
 * It ignores XA ROLLBACK. It also takes the rows for events outside any transaction, so that
 * without GTIDs a restore skips rows of whichever event comes next. Every release has both faults.
 *
 * <p>No row is kept until the transaction ends, and no checkpoint knows of it: a rollback reads the
 * rows from the binlog again. The server has kept them locked, so their reverse is exact.
 */
final class XaTransactions implements EventFix {
  static final String START = "XA START ";
  private static final String COMMIT = "XA COMMIT ";
  private static final String ROLLBACK = "XA ROLLBACK ";

  private final StatefulTaskContext context;
  private final boolean backfill;
  private final XaLookBack lookBack;

  /** The transactions that this reader has seen prepared, and not ended. */
  private final Map<String, Transaction> prepared = new HashMap<>();

  /** The transaction whose events are passing. */
  private @Nullable Transaction current;

  private static final class Transaction {
    final String id;
    final String file;
    final long position;
    boolean captured;

    Transaction(String id, String file, long position) {
      this.id = id;
      this.file = file;
      this.position = position;
    }
  }

  private XaTransactions(StatefulTaskContext context, boolean backfill, XaLookBack lookBack) {
    this.context = context;
    this.backfill = backfill;
    this.lookBack = lookBack;
  }

  static Factory factory() throws ReflectiveOperationException {
    XaLookBack lookBack = new XaLookBack();
    return (context, backfill) -> new XaTransactions(context, backfill, lookBack);
  }

  @Override
  public void accept(Event event, EventListener next) throws IOException {
    EventData data = event.getData();
    if (data instanceof QueryEventData) {
      onStatement(((QueryEventData) data).getSql(), event.getHeader(), next);
    }
    Transaction open = current;
    if (open == null) {
      next.onEvent(event);
    } else if (data instanceof XAPrepareEventData) {
      current = null;
      if (!((XAPrepareEventData) data).isOnePhase()) {
        prepared.put(open.id, open);
      }
      next.onEvent(event);
    } else {
      open.captured |= data instanceof TableMapEventData && isCaptured((TableMapEventData) data);
      next.onEvent(restartingAt(open.position, event.getHeader(), event));
    }
  }

  private void onStatement(String sql, EventHeaderV4 header, EventListener next)
      throws IOException {
    if (sql.startsWith(START)) {
      current = new Transaction(sql.substring(START.length()), currentFile(), header.getPosition());
    } else if (sql.startsWith(COMMIT)) {
      prepared.remove(sql.substring(COMMIT.length()));
    } else if (sql.startsWith(ROLLBACK)) {
      List<Event> undo = XaUndo.of(eventsOf(sql.substring(ROLLBACK.length()), header));
      undo.forEach(event -> next.onEvent(restartingAt(header.getPosition(), header, event)));
    }
  }

  /** Returns the captured events of a transaction that this header's event rolls back. */
  private List<Event> eventsOf(String id, EventHeaderV4 rollback) throws IOException {
    Transaction seen = prepared.remove(id);
    if (seen != null && seen.captured) {
      return lookBack.readAt(context, id, seen.file, seen.position, this::isCaptured);
    }
    // A chunk has no rows of a transaction that was prepared before it was read.
    return seen != null
            || backfill
            || !UnreadableEvents.isWanted(new Event(rollback, null), context)
        ? Collections.emptyList()
        : lookBack.searchBefore(
            context, id, currentFile(), rollback.getPosition(), this::isCaptured);
  }

  private boolean isCaptured(TableMapEventData map) {
    return context
            .getDatabaseSchema()
            .schemaFor(new TableId(map.getDatabase(), null, map.getTable()))
        != null;
  }

  private String currentFile() {
    return context.getBinaryLogClient().getBinlogFilename();
  }

  /**
   * Returns an event at a header's time and place, after which a restore goes back to a position.
   * Outside a transaction, Debezium restarts at an event's place plus its length.
   */
  private static Event restartingAt(long position, EventHeaderV4 like, Event event) {
    EventHeaderV4 header = new EventHeaderV4();
    header.setEventType(event.getHeader().getEventType());
    header.setTimestamp(like.getTimestamp());
    header.setServerId(like.getServerId());
    header.setFlags(like.getFlags());
    header.setEventLength(position - like.getPosition());
    header.setNextPosition(position);
    return new Event(header, event.getData());
  }
}
