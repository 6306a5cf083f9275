package io.schemacache.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;

/** Decodes one kind of rows event by its table's plan, or gives stock the same bytes. */
final class RowsDecoder implements EventDataDeserializer<EventData> {
  private final RowsEvent kind;
  private final AbstractRowsEventDataDeserializer<?> stock;
  private final Map<Long, TableMapEventData> tableMaps;
  private final EventBody body;
  private final TablePlans plans;
  private final Oversight oversight;

  RowsDecoder(
      RowsEvent kind,
      AbstractRowsEventDataDeserializer<?> stock,
      EventBody body,
      TablePlans plans,
      Oversight oversight)
      throws ReflectiveOperationException {
    this.kind = kind;
    this.stock = stock;
    this.tableMaps = ClientAccess.tableMapsOf(stock);
    this.body = body;
    this.plans = plans;
    this.oversight = oversight;
  }

  @Override
  public EventData deserialize(ByteArrayInputStream in) throws IOException {
    if (!oversight.mayRun() || !EventBody.fits(in)) {
      return handedOver(stock.deserialize(in));
    }
    boolean whole = body.read(in);
    TableMapEventData map = whole ? tableMaps.get(body.littleEndian(0, 6)) : null;
    if (map == null) {
      return handedOver(body.replayTo(stock));
    }
    TablePlan plan;
    EventData ours;
    try {
      plan = plans.of(map);
      ours = new RowsReader(body, plan, stock).read(kind);
    } catch (Doubt e) {
      return handedOver(body.replayTo(stock));
    } catch (IOException | RuntimeException | LinkageError e) {
      EventData theirs = handedOver(body.replayTo(stock)); // As a rule, this throws too.
      oversight.failed(e);
      return theirs;
    }
    int rows = RowsEvent.rowCount(ours);
    if (!plan.confirmed.contains(kind) || oversight.isSampled(oversight.decodedRows.get(), rows)) {
      return verify(ours, plan, map);
    }
    oversight.decodedRows.add(rows);
    return ours;
  }

  private EventData verify(EventData ours, TablePlan plan, TableMapEventData map)
      throws IOException {
    String where = "decoding table " + map.getDatabase() + "." + map.getTable();
    oversight.comparisons.add(1);
    EventData theirs;
    try {
      theirs = body.replayTo(stock);
    } catch (IOException | RuntimeException e) {
      oversight.mismatch(where + ", where stock threw " + e.getClass().getName());
      throw e;
    }
    if (Arrays.deepEquals(RowsEvent.contentOf(ours), RowsEvent.contentOf(theirs))) {
      plan.confirmed.add(kind);
      oversight.decodedRows.add(RowsEvent.rowCount(theirs));
    } else {
      oversight.mismatch(where);
      oversight.handedOverRows.add(RowsEvent.rowCount(theirs));
    }
    return theirs;
  }

  private EventData handedOver(EventData theirs) {
    oversight.handedOverRows.add(RowsEvent.rowCount(theirs));
    return theirs;
  }
}
