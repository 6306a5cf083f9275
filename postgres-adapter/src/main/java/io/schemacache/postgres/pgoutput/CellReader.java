package io.schemacache.postgres.pgoutput;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.connector.postgresql.UnchangedToastedReplicationMessageColumn;
import io.debezium.connector.postgresql.connection.ReplicationMessage.Operation;
import io.schemacache.internal.runtime.LeaveToStock;
import java.nio.ByteBuffer;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads one INSERT, UPDATE or DELETE message into the arrays that Debezium's emitter makes of it.
 * Used once.
 */
final class CellReader {
  /*
   *   | I, U or D | relation: 4 | K or O, and the old tuple, unless there is none | N, and the new tuple |
   *
   *   tuple: | columns: 2 | cells ... |      cell: n (NULL), u (unchanged and out of line), or | t | length: 4 | text |
   *
   * Every length is checked against the message before anything is allocated for it.
   */
  private static final Object UNCHANGED =
      UnchangedToastedReplicationMessageColumn.UNCHANGED_TOAST_VALUE;

  /** Stock's way to read one column's text. */
  interface Fallback {
    /** Throws {@link LeaveToStock} if stock refuses the text. */
    @Nullable Object read(CellPlan plan, int column, String text) throws LeaveToStock;
  }

  final CellPlan plan;
  @Nullable Object @Nullable [] before;
  @Nullable Object @Nullable [] after;
  Operation operation = Operation.NOOP;

  private final Fallback fallback;
  private final ByteBuffer words;
  private final byte[] bytes;
  private final int end;
  private int position;

  /** Where the length of each old cell is, or 0. */
  private final int[] starts;

  private boolean metUnchanged;

  /** The columns whose first direct value this message holds. */
  private @Nullable BitSet untried;

  /** Leaves the message's position as it is. */
  @SuppressWarnings("ByteBufferBackingArray") // The driver's buffers are slices of arrays.
  CellReader(ByteBuffer message, CellPlan plan, Fallback fallback) {
    this.plan = plan;
    this.fallback = fallback;
    this.bytes = message.array();
    this.words = ByteBuffer.wrap(bytes);
    this.position = message.arrayOffset() + message.position();
    this.end = message.arrayOffset() + message.limit();
    this.starts = new int[bytes[position] == 'U' ? plan.kinds.length : 0];
  }

  CellReader read() throws LeaveToStock {
    byte type = bytes[take(5)];
    operation = type == 'I' ? Operation.INSERT : type == 'U' ? Operation.UPDATE : Operation.DELETE;
    byte tuple = bytes[take(1)];
    if (type == 'D' || (type == 'U' && (tuple == 'O' || tuple == 'K'))) {
      before = tuple(null);
      take(type == 'U' ? 1 : 0);
    }
    if (type != 'D') {
      after = tuple(before);
    }
    return this;
  }

  /** Whether stock has confirmed all that this message took. */
  boolean isConfirmed() {
    return untried == null && (plan.confirmedForms & form()) != 0;
  }

  /** Notes that stock made the same of this message. */
  void confirm() {
    plan.confirmedForms |= form();
    if (untried != null) {
      untried.stream().forEach(column -> plan.confirmed[column] = true);
    }
  }

  private int form() {
    return 1 << ((before == null ? 0 : 1) | (after == null ? 0 : 2) | (metUnchanged ? 4 : 0));
  }

  /**
   * Reads a tuple. A cell with the bytes of an old one takes its value, unless that may be mutable.
   */
  private @Nullable Object[] tuple(@Nullable Object @Nullable [] old) throws LeaveToStock {
    CellKind[] kinds = plan.kinds;
    if (words.getShort(take(2)) != kinds.length) {
      throw new LeaveToStock();
    }
    @Nullable Object[] row = new Object[kinds.length];
    for (int i = 0; i < kinds.length; i++) {
      byte form = bytes[take(1)];
      if (form == 't') {
        int start = take(4);
        int length = words.getInt(start);
        int at = take(length);
        if (old != null
            && starts[i] != 0
            && (kinds[i] != CellKind.STOCK || old[i] instanceof String)
            && isSame(starts[i], start, 4 + length)) {
          row[i] = old[i];
        } else {
          row[i] = cell(i, at, at + length);
          if (starts.length > 0) {
            starts[i] = start;
          }
        }
      } else if (form == 'u') {
        metUnchanged = true;
        row[i] = old != null && old[i] != null ? old[i] : UNCHANGED;
      } else if (form != 'n') {
        throw new LeaveToStock();
      }
    }
    return row;
  }

  private @Nullable Object cell(int column, int at, int until) throws LeaveToStock {
    Object value = plan.kinds[column].read(bytes, at, until);
    if (value == null) {
      return fallback.read(plan, column, new String(bytes, at, until - at, UTF_8));
    }
    if (!plan.confirmed[column]) {
      untried = untried == null ? new BitSet() : untried;
      untried.set(column);
    }
    return value;
  }

  /** Compares an earlier range with a later one, of at least four bytes. */
  private boolean isSame(int earlier, int later, int size) {
    int done = 0;
    for (; size - done >= 8; done += 8) {
      if (words.getLong(earlier + done) != words.getLong(later + done)) {
        return false;
      }
    }
    return (size - done < 4 || words.getInt(earlier + done) == words.getInt(later + done))
        && words.getInt(earlier + size - 4) == words.getInt(later + size - 4);
  }

  /** Moves past some bytes, and returns where they start. */
  private int take(int size) throws LeaveToStock {
    if (size < 0 || size > end - position) {
      throw new LeaveToStock();
    }
    position += size;
    return position - size;
  }
}
