package io.schemacache.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventMetadata;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import io.schemacache.internal.cache.Budget;
import io.schemacache.internal.log.Supervisor;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Gives stock's earlier result for a TABLE_MAP event that has come before, byte for byte, and keeps
 * its plan.
 *
 * <p>When it is full it takes no more: evicting for tables that come in turn would cost more than
 * it saves. The server gives a table a new id now and then, so it starts again once refusals far
 * outnumber its entries.
 */
final class TableMapDecoder extends PlannedDecoder<TableMapEventData> {
  private static final int REFUSALS_PER_ENTRY = 16;

  private static final class Known {
    final byte[] body;
    final TableMapEventData data;
    final CellPlan plan;

    Known(byte[] body, TableMapEventData data) {
      this.body = body;
      this.data = data;
      this.plan = new CellPlan(data.getColumnTypes(), data.getColumnMetadata());
    }
  }

  private final Map<Long, Known> byTableId = new HashMap<>();
  private final Budget.Account account = Budget.CELL_PLANS.open(0);
  private long refusals;

  TableMapDecoder(TableMapEventDataDeserializer stock, EventBody body, Supervisor supervisor) {
    super(stock, body, supervisor);
  }

  @Override
  TableMapEventData decode() throws IOException {
    Long id = body.littleEndian(0, 6);
    Known known = byTableId.get(id);
    if (known != null) {
      if (body.is(known.body)) {
        return known.data;
      }
      byTableId.remove(id); // The id has been reused for another shape.
      account.remove(bytes(known.body.length, known.data));
    }
    TableMapEventData data = stocksResult();
    if (account.tryAdd(bytes(body.length(), data))) {
      byTableId.put(id, new Known(body.copy(0, body.length()), data));

    } else if (++refusals > (long) REFUSALS_PER_ENTRY * byTableId.size()) {
      byTableId.clear();
      account.recount(LongStream.empty());
      refusals = 0;
    }
    return data;
  }

  /** Returns the kept plan of a table map, or one for a single event. */
  @SuppressWarnings("ReferenceEquality")
  CellPlan planOf(TableMapEventData map) {
    Known known = byTableId.get(map.getTableId());
    return known != null && known.data == map
        ? known.plan
        : new CellPlan(map.getColumnTypes(), map.getColumnMetadata());
  }

  /** With {@code binlog_row_metadata=FULL}, two bytes of the body can become a string. */
  private static long bytes(int length, TableMapEventData data) {
    TableMapEventMetadata metadata = data.getEventMetadata();
    boolean full = metadata != null && metadata.getColumnNames() != null;
    return 896 + (full ? 32L : 12L) * length + 9L * data.getColumnTypes().length;
  }
}
