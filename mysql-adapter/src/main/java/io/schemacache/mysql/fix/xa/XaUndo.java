package io.schemacache.mysql.fix.xa;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Gives the reverse of an XA transaction's rows, last change first, in bounded memory. The events
 * of small transactions are kept as they pass. Any other is read from the binlog again, piece by
 * piece.
 */
final class XaUndo {
  /**
   * The most bytes of events to keep, and to read again at once. A larger event is a piece alone.
   */
  private static final long PIECE_BYTES = 1 << 20;

  /**
   * Debezium's queue is bounded by rows alone, so large ones wait until it holds less than this.
   */
  private static final long QUEUED_BYTES = 32 << 20;

  /** Takes a reverse event, and the position of the event that it reverses. */
  interface Receiver {
    void accept(Event event, long original);
  }

  /** The binlog and the reader that a rollback is undone in. */
  interface Surroundings {
    boolean isCaptured(TableMapEventData table);

    /** Whether Debezium passes on the rows of a captured table's event. */
    boolean isPassedOn(Event rows);

    /**
     * Gives a reader the events from a position inside a transaction on, until it returns false.
     */
    void readAgain(XaTransaction transaction, long position, Predicate<Event> reader)
        throws IOException;

    /** Returns how many rows wait in Debezium's queue. */
    int queuedRows();

    boolean isRunning();
  }

  private final Surroundings binlog;
  private final Map<String, Piece> kept = new HashMap<>();
  private long keptBytes;

  /** The captured tables of the transaction that is passing, by their numbers. */
  private Map<Long, TableMapEventData> tables = new HashMap<>();

  XaUndo(Surroundings binlog) {
    this.binlog = binlog;
  }

  void begin(XaTransaction transaction) {
    tables = new HashMap<>();
    kept.put(transaction.id, new Piece(tables));
  }

  /** Sees each event of a transaction, and returns whether it has rows that the job gives. */
  boolean keep(XaTransaction transaction, Event event) {
    if (!isGiven(event, tables)) {
      return false;
    }
    Piece piece = kept.get(transaction.id);
    if (piece != null) {
      keptBytes += piece.add(event);
      if (keptBytes > PIECE_BYTES) {
        forget(transaction.id);
      }
    }
    return true;
  }

  void forget(String id) {
    Piece piece = kept.remove(id);
    keptBytes -= piece == null ? 0 : piece.bytes;
  }

  void reverse(XaTransaction transaction, Receiver receiver)
      throws IOException, InterruptedException {
    Deque<Long> starts = new ArrayDeque<>();
    Piece last =
        kept.containsKey(transaction.id) ? kept.get(transaction.id) : cut(transaction, starts);
    last.tables.values().forEach(map -> receiver.accept(ReverseEvents.renumbered(map), 0));
    give(last, receiver);
    for (Long end = starts.poll(); !starts.isEmpty() && binlog.isRunning(); end = starts.poll()) {
      Piece piece = new Piece(last.tables);
      long next = requireNonNull(end);
      binlog.readAgain(
          transaction,
          requireNonNull(starts.peek()),
          event -> {
            boolean inside = positionOf(event) < next;
            if (inside && isGiven(event, piece.tables)) {
              piece.add(event);
            }
            return inside;
          });
      give(piece, receiver);
    }
  }

  /**
   * Reads a whole transaction, notes where its pieces start, the last first, and returns the last.
   */
  private Piece cut(XaTransaction transaction, Deque<Long> starts) throws IOException {
    Piece piece = new Piece(new HashMap<>());
    binlog.readAgain(
        transaction,
        transaction.position,
        event -> {
          if (isGiven(event, piece.tables)) {
            if (starts.isEmpty() || piece.bytes + lengthOf(event) > PIECE_BYTES) {
              starts.push(positionOf(event));
              piece.clear();
            }
            piece.add(event);
          }
          return event.getHeader().getEventType() != EventType.XA_PREPARE && binlog.isRunning();
        });
    return piece;
  }

  private void give(Piece piece, Receiver receiver) throws InterruptedException {

    for (Event event = piece.events.poll(); event != null; event = piece.events.poll()) {
      long bytesPerRow = lengthOf(event) / Math.max(1, ReverseEvents.rowsIn(event.getData()));
      while (binlog.queuedRows() * bytesPerRow > QUEUED_BYTES && binlog.isRunning()) {
        Thread.sleep(10);
      }
      receiver.accept(ReverseEvents.of(event.getData()), positionOf(event));
    }
  }

  /** Notes a captured table's map, and says whether an event has rows that Debezium passes on. */
  private boolean isGiven(Event event, Map<Long, TableMapEventData> captured) {
    EventData data = event.getData();
    if (data instanceof TableMapEventData) {
      TableMapEventData map = (TableMapEventData) data;
      if (binlog.isCaptured(map)) {
        captured.put(map.getTableId(), map);
      }
    }
    return captured.containsKey(ReverseEvents.tableOf(data)) && binlog.isPassedOn(event);
  }

  private static long positionOf(Event event) {
    return event.<EventHeaderV4>getHeader().getPosition();
  }

  private static long lengthOf(Event event) {
    return event.<EventHeaderV4>getHeader().getEventLength();
  }

  /** Consecutive rows events of one transaction, the last first. */
  private static final class Piece {
    final Map<Long, TableMapEventData> tables;
    final Deque<Event> events = new ArrayDeque<>();
    long bytes;

    Piece(Map<Long, TableMapEventData> tables) {
      this.tables = tables;
    }

    /** Returns the event's length. */
    long add(Event event) {
      events.push(event);
      bytes += lengthOf(event);
      return lengthOf(event);
    }

    void clear() {
      events.clear();
      bytes = 0;
    }
  }
}
