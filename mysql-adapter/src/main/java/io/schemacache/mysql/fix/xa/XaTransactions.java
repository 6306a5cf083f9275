package io.schemacache.mysql.fix.xa;

import com.github.shyiko.mysql.binlog.BinaryLogClient.EventListener;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.XAPrepareEventData;
import com.github.shyiko.mysql.binlog.event.XidEventData;
import io.schemacache.internal.fix.LogBatches;
import io.schemacache.mysql.fix.reader.BinlogReading;
import io.schemacache.mysql.fix.reader.EventFix;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Undoes an XA transaction that is rolled back, and makes the offsets inside one restorable.
 *
 * <p>The binlog has such a transaction's rows at its XA PREPARE, and Debezium passes them on there.
 * It ignores XA ROLLBACK. It also takes the rows for events outside any transaction, so that a
 * restore skips or repeats some. Every release has both faults.
 *
 * <p>Only a transaction whose rows this job has given is undone, and {@link XaNotes} take those
 * through checkpoints. The server has kept the rows locked, so their reverse is exact.
 */
public final class XaTransactions implements EventFix {
  static final String START = "XA START ";

  private static final String COMMIT = "XA COMMIT ";
  private static final String ROLLBACK = "XA ROLLBACK ";

  private final BinlogReading reading;
  private final XaUndo undo;

  /**
   * The transactions whose rows have gone out, and that have not ended. Replaced at each change.
   */
  private List<XaTransaction> open = Collections.emptyList();

  /** The transaction whose events are passing, forwards or in reverse. */
  private @Nullable XaTransaction current;

  private boolean undoing;
  private long rowsEvents;

  // How far the current transaction has been given, before a restore too.
  private long step;
  private int changes;

  /** How many changes the current event has made, given or not. */
  private int made;

  private XaTransactions(BinlogReading reading, XaLookBack lookBack) {
    this.reading = reading;
    this.undo = new XaUndo(lookBack.around(reading));
    this.step = reading.restored.step;
    this.changes = reading.restored.changes;
    reading.restored.open.forEach(this::open);
    if (reading.watermark == null) {
      reading.intercept(this::mark);
    }
  }

  public static Factory factory() throws ReflectiveOperationException {
    XaLookBack lookBack = new XaLookBack();
    return reading -> new XaTransactions(reading, lookBack);
  }

  @Override
  public void accept(Event event, EventListener next) throws IOException, InterruptedException {
    EventData data = event.getData();
    if (data instanceof QueryEventData) {
      onStatement(((QueryEventData) data).getSql(), event, next);
    } else if (current == null) {
      next.onEvent(event);
    } else if (data instanceof XAPrepareEventData) {
      if (((XAPrepareEventData) data).isOnePhase()) {
        close(current.id);
      }
      complete(event, next);
    } else {
      boolean rows = EventType.isRowMutation(event.getHeader().getEventType());
      if (undo.keep(current, event) && !open.contains(current)) {
        open(current);
      }
      if (!rows || enter(++rowsEvents)) {
        next.onEvent(restartingAt(current.position, event.getHeader(), event));
      }
    }
  }

  private void onStatement(String sql, Event event, EventListener next)
      throws IOException, InterruptedException {
    EventHeaderV4 header = event.getHeader();
    if (sql.startsWith(START)) {
      current =
          new XaTransaction(
              sql.substring(START.length()),
              reading.context.getBinaryLogClient().getBinlogFilename(),
              header.getPosition());
      close(current.id);
      undo.begin(current);
      rowsEvents = 0;
    }
    if (current != null) {
      next.onEvent(restartingAt(current.position, header, event));
    } else if (sql.startsWith(COMMIT)) {
      close(sql.substring(COMMIT.length()));
      complete(event, next);
    } else if (sql.startsWith(ROLLBACK)) {
      rollBack(sql.substring(ROLLBACK.length()), header, next);
      complete(event, next);
    } else {
      step = XaNotes.OUTSIDE;
      next.onEvent(event);
    }
  }

  private void rollBack(String id, EventHeaderV4 header, EventListener next)
      throws IOException, InterruptedException {
    current = open.stream().filter(each -> each.id.equals(id)).findFirst().orElse(null);
    if (current != null) {
      undoing = true;
      undo.reverse(
          current,
          (event, original) -> {
            if (!EventType.isRowMutation(event.getHeader().getEventType()) || enter(-original)) {
              next.onEvent(restartingAt(header.getPosition(), header, event));
            }
          });
      undoing = false;
    }
    close(id);
  }

  /**
   * Goes on to a rows event, and returns false if all of its changes were given before a restore.
   */
  private boolean enter(long number) {
    made = 0;
    if (number > step) {
      step = number;
      changes = 0;
    }
    return number == step;
  }

  private @Nullable SourceRecord mark(SourceRecord record) {
    if (open.isEmpty() && step == XaNotes.OUTSIDE) {
      return record;
    }
    if (current != null && LogBatches.isChange(record)) {
      if (++made <= changes) {
        return null;
      }
      changes = made;
    }
    return new XaRecord(record, new XaNotes(open, step, changes), undoing ? current : null);
  }

  /** At a commit event, Debezium's offset moves behind the transaction and its GTID. */
  private void complete(Event event, EventListener next) {
    current = null;
    step = XaNotes.OUTSIDE;
    EventHeaderV4 header = event.getHeader();
    Event commit =
        restartingAt(header.getNextPosition(), header, new Event(header, new XidEventData()));
    commit.<EventHeaderV4>getHeader().setEventType(EventType.XID);
    next.onEvent(commit);
  }

  private void open(XaTransaction transaction) {
    replaceOpen(
        Stream.concat(
            open.stream().filter(each -> !each.id.equals(transaction.id)), Stream.of(transaction)));
  }

  private void close(String id) {
    undo.forget(id);
    replaceOpen(open.stream().filter(each -> !each.id.equals(id)));
  }

  private void replaceOpen(Stream<XaTransaction> transactions) {
    open = transactions.collect(Collectors.toList());
    if (reading.watermark != null && reading.isRunning()) {
      new XaNotes(open, XaNotes.OUTSIDE, 0).writeTo(reading.watermark.getOffset());
    }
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
