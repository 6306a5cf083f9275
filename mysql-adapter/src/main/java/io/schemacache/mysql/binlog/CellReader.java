package io.schemacache.mysql.binlog;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import io.schemacache.internal.runtime.LeaveToStock;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.Year;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads one rows event into what Debezium's decoder makes of it. Used once. */
final class CellReader {
  /*
   *   | table id: 6 | flags: 2 | version 2: extra data, with its length: 2+ | column count: 1 or 3 |
   *   | bitmap of the columns present | UPDATE: another, for the after image | images ... |
   *
   *   image: | bitmap of NULLs, among the columns present | the other cells |
   *
   * Every length is checked against the body before anything is allocated for it.
   */

  private static final int TWO_BYTE_COUNT = 252;

  private final EventBody body;
  private final CellPlan plan;
  private final AbstractRowsEventDataDeserializer<?> stock;
  private final CellConfirmations confirmations;
  private final int end;
  private int position;

  CellReader(
      EventBody body,
      CellPlan plan,
      AbstractRowsEventDataDeserializer<?> stock,
      CellConfirmations confirmations) {
    this.confirmations = confirmations;
    this.body = body;
    this.plan = plan;
    this.stock = stock;
    this.end = body.length();
  }

  EventData read(RowsEvent kind) throws LeaveToStock, IOException {
    long tableId = number(6);
    take(2);
    if (kind.hasExtraData) {
      take(number(2) - 2);
    }
    long count = number(1);
    if (count >= TWO_BYTE_COUNT - 1) {
      count = count == TWO_BYTE_COUNT ? number(2) : -1;
    }
    if (count != plan.kinds.length) {
      throw new LeaveToStock();
    }
    BitSet present = bitmap();
    if (EventType.isUpdate(kind.type)) {
      UpdateRowsEventData update = new UpdateRowsEventData();
      update.setTableId(tableId);
      update.setIncludedColumnsBeforeUpdate(present);
      update.setIncludedColumns(bitmap());
      update.setRows(pairs(columnsOf(present), columnsOf(update.getIncludedColumns())));
      return update;
    }
    if (EventType.isWrite(kind.type)) {
      WriteRowsEventData write = new WriteRowsEventData();
      write.setTableId(tableId);
      write.setIncludedColumns(present);
      write.setRows(images(columnsOf(present)));
      return write;
    }
    DeleteRowsEventData delete = new DeleteRowsEventData();
    delete.setTableId(tableId);
    delete.setIncludedColumns(present);
    delete.setRows(images(columnsOf(present)));
    return delete;
  }

  private List<Serializable[]> images(int[] columns) throws LeaveToStock, IOException {
    List<Serializable[]> rows = new ArrayList<>();
    int[] starts = new int[columns.length];
    while (position < end) {
      rows.add(image(columns, starts, null));
    }
    return rows;
  }

  private List<Map.Entry<Serializable[], Serializable[]>> pairs(int[] oldColumns, int[] newColumns)
      throws LeaveToStock, IOException {
    List<Map.Entry<Serializable[], Serializable[]>> rows = new ArrayList<>();
    int[] starts = new int[plan.kinds.length];
    boolean alike = Arrays.equals(oldColumns, newColumns);
    while (position < end) {
      Serializable[] before = image(oldColumns, starts, null);
      rows.add(
          new AbstractMap.SimpleEntry<>(before, image(newColumns, starts, alike ? before : null)));
    }
    return rows;
  }

  /**
   * Reads one image.
   *
   * @param starts where each cell of {@code before} is, if that is given; it is overwritten
   * @param before the image whose immutable values this one takes, where the bytes are the same
   */
  private Serializable[] image(int[] columns, int[] starts, Serializable @Nullable [] before)
      throws LeaveToStock, IOException {
    byte[] bytes = body.bytes;
    int nulls = take((columns.length + 7) >>> 3);
    Serializable[] row = new Serializable[columns.length];
    for (int i = 0; i < columns.length; i++) {
      if ((bytes[nulls + (i >>> 3)] & (1 << (i & 7))) != 0) {
        continue;
      }
      int column = columns[i];
      CellKind known = plan.kinds[column];
      CellKind kind = known != null ? known : plan.plan(column);
      int size = plan.sizes[column];
      int at = take(size);
      if (kind == CellKind.BYTES) {
        long length = body.littleEndian(at, size);
        row[i] = body.copy(take(length), (int) length);
      } else if (before != null
          && before[i] != null
          && kind != CellKind.STOCK_MUTABLE
          && body.isSame(at, starts[i], size)) {
        row[i] = before[i];
      } else {
        starts[i] = at;
        row[i] = cell(kind, column, at, size);
      }
      if (known == null) {
        confirmations.meet(plan, column, row[i]);
      }
    }
    return row;
  }

  private @Nullable Serializable cell(CellKind kind, int column, int at, int size)
      throws LeaveToStock, IOException {
    switch (kind) {
      case INT:
        return (int) body.littleEndian(at, size) << (32 - 8 * size) >> (32 - 8 * size);
      case LONG:
      case SET:
        return body.littleEndian(at, size);
      case ENUM:
        return (int) body.littleEndian(at, size);
      case FLOAT:
        return Float.intBitsToFloat((int) body.littleEndian(at, size));
      case DOUBLE:
        return Double.longBitsToDouble(body.littleEndian(at, size));
      case DECIMAL:
        return Cells.decimal(body, at, plan.meta(column) & 0xFF, plan.meta(column) >> 8);
      case YEAR:
        return Year.of(1900 + (int) body.littleEndian(at, size));
      case DATE:
        return Cells.date(body, at);
      case DATETIME:
        return Cells.dateTime(body, at, size);
      case TIMESTAMP:
        return Cells.timestamp(body, at, size);
      case STOCK:
      case STOCK_MUTABLE:
        return ClientAccess.cell(
            stock, requireNonNull(plan.type(column)), plan.meta(column), body.copy(at, size));
      default:
        throw new LeaveToStock();
    }
  }

  private BitSet bitmap() throws LeaveToStock {
    int size = (plan.kinds.length + 7) >>> 3;
    BitSet bits = BitSet.valueOf(ByteBuffer.wrap(body.bytes, take(size), size));
    bits.clear(plan.kinds.length, 8 * size);
    return bits;
  }

  private int[] columnsOf(BitSet present) throws LeaveToStock {
    if (present.isEmpty()) {
      throw new LeaveToStock(); // Such an image has no bytes, so the event might never end.
    }
    int[] columns = new int[present.cardinality()];
    if (columns.length < plan.kinds.length) {
      return present.stream().toArray();
    }
    for (int i = 0; i < columns.length; i++) {
      columns[i] = i;
    }
    return columns;
  }

  private long number(int size) throws LeaveToStock {
    return body.littleEndian(take(size), size);
  }

  /** Moves past some bytes, and returns where they start. */
  private int take(long size) throws LeaveToStock {
    if (size < 0 || size > end - position) {
      throw new LeaveToStock();
    }
    position += (int) size;
    return position - (int) size;
  }
}
