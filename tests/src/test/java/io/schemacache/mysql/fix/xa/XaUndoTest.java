package io.schemacache.mysql.fix.xa;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("xa-rollback")
class XaUndoTest implements XaUndo.Surroundings {
  private static final XaTransaction TRANSACTION = new XaTransaction("x", "binlog.000001", 4);

  private final List<Event> binlog = new ArrayList<>();
  private final XaUndo undo = new XaUndo(this);
  private long end = TRANSACTION.position;
  private int readings;

  @Test
  void aSmallTransactionIsReversedFromMemory() throws Exception {
    map(1, "t");
    map(2, "other");
    write(1, 100, 1, 2);
    write(2, 100, 3);
    UpdateRowsEventData update = new UpdateRowsEventData();
    update.setTableId(1);
    update.setRows(List.of(Map.entry(new Serializable[] {2}, new Serializable[] {20})));
    log(EventType.EXT_UPDATE_ROWS, update, 100);

    assertThat(reversed(true)).containsExactly("20>2", "-2", "-1");
    assertThat(readings).isZero();
  }

  /** Three events make a piece. */
  @ParameterizedTest
  @CsvSource({"true, 10, 4", "false, 10, 4", "false, 3, 1"})
  void anyOtherIsReadAgainPieceByPiece(boolean seen, int events, int expectedReadings)
      throws Exception {
    map(1, "t");
    IntStream.rangeClosed(1, events).forEach(id -> write(1, 300_000, id));

    assertThat(reversed(seen))
        .isEqualTo(IntStream.range(-events, 0).mapToObj(Integer::toString).toList());
    assertThat(readings).isEqualTo(expectedReadings);
  }

  private List<String> reversed(boolean seen) throws Exception {
    log(EventType.XA_PREPARE, null, 10);
    if (seen) {
      undo.begin(TRANSACTION);
      binlog.forEach(event -> undo.keep(TRANSACTION, event));
    }
    List<String> changes = new ArrayList<>();
    undo.reverse(
        TRANSACTION,
        (event, original) -> {
          if (event.getData() instanceof DeleteRowsEventData delete) {
            delete.getRows().forEach(row -> changes.add("-" + row[0]));
          } else if (event.getData() instanceof UpdateRowsEventData update) {
            update.getRows().forEach(row -> changes.add(row.getKey()[0] + ">" + row.getValue()[0]));
          }
        });
    return changes;
  }

  private void map(long number, String table) {
    TableMapEventData map = new TableMapEventData();
    map.setTableId(number);
    map.setTable(table);
    log(EventType.TABLE_MAP, map, 10);
  }

  private void write(long table, int bytes, int... ids) {
    WriteRowsEventData rows = new WriteRowsEventData();
    rows.setTableId(table);
    rows.setRows(IntStream.of(ids).mapToObj(id -> new Serializable[] {id}).toList());
    log(EventType.EXT_WRITE_ROWS, rows, bytes);
  }

  private void log(EventType type, EventData data, int bytes) {
    EventHeaderV4 header = new EventHeaderV4();
    header.setEventType(type);
    header.setEventLength(bytes);
    end += bytes;
    header.setNextPosition(end);
    binlog.add(new Event(header, data));
  }

  @Override
  public boolean isCaptured(TableMapEventData table) {
    return table.getTable().equals("t");
  }

  @Override
  public boolean isPassedOn(Event rows) {
    return true;
  }

  @Override
  public void readAgain(XaTransaction transaction, long position, Predicate<Event> reader) {
    readings++;
    for (Event event : binlog) {
      if (event.<EventHeaderV4>getHeader().getPosition() >= position && !reader.test(event)) {
        return;
      }
    }
  }

  @Override
  public int queuedRows() {
    return 0;
  }

  @Override
  public boolean isRunning() {
    return true;
  }
}
