package io.schemacache.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.LeaveToStock;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;

/** Decodes one kind of rows event by its table's plan, or gives stock the same bytes. */
final class RowsDecoder extends PlannedDecoder<EventData> {
  private final RowsEvent kind;
  private final AbstractRowsEventDataDeserializer<?> stock;
  private final Map<Long, TableMapEventData> tableMaps;

  private final TableMapDecoder plans;
  private final CellConfirmations confirmations;

  RowsDecoder(
      RowsEvent kind,
      AbstractRowsEventDataDeserializer<?> stock,
      EventBody body,
      TableMapDecoder plans,
      CellConfirmations confirmations,
      Supervisor supervisor)
      throws ReflectiveOperationException {
    super(stock, body, supervisor);
    this.kind = kind;
    this.stock = stock;
    this.tableMaps = ClientAccess.tableMapsOf(stock);

    this.plans = plans;
    this.confirmations = confirmations;
  }

  @Override
  EventData decode() throws LeaveToStock, IOException {
    TableMapEventData map = tableMaps.get(body.littleEndian(0, 6));
    if (map == null) {
      throw new LeaveToStock();
    }
    CellPlan plan = plans.planOf(map);
    try {
      return decode(plan, map);
    } catch (LeaveToStock | IOException | RuntimeException e) {
      confirmations.abandon(plan);
      throw e;
    }
  }

  private EventData decode(CellPlan plan, TableMapEventData map) throws LeaveToStock, IOException {
    EventData ours = new CellReader(body, plan, stock, confirmations).read(kind);
    int rows = RowsEvent.rowCount(ours);
    if (!confirmations.cover(kind)
        || supervisor.verifier.isDue(supervisor.counters.get(Count.DECODED_ROWS), rows)) {
      return verify(ours, map);
    }
    supervisor.counters.add(Count.DECODED_ROWS, rows);
    return ours;
  }

  private EventData verify(EventData ours, TableMapEventData map) throws IOException {
    String where = "decoding table " + map.getDatabase() + "." + map.getTable();
    supervisor.verifier.countComparison();
    EventData theirs;
    try {
      theirs = stocksResult();
    } catch (IOException | RuntimeException e) {
      supervisor.verifier.mismatch(where + ", where stock threw " + e.getClass().getName());
      throw e;
    }
    if (Arrays.deepEquals(RowsEvent.contentOf(ours), RowsEvent.contentOf(theirs))) {
      confirmations.confirm(kind);
      supervisor.counters.add(Count.DECODED_ROWS, RowsEvent.rowCount(theirs));
    } else {
      supervisor.verifier.mismatch(where);
      supervisor.counters.add(Count.HANDED_OVER_ROWS, RowsEvent.rowCount(theirs));
    }
    return theirs;
  }

  @Override
  void count(EventData theirs) {
    supervisor.counters.add(Count.HANDED_OVER_ROWS, RowsEvent.rowCount(theirs));
  }
}
