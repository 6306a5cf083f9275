package io.schemacache.mysql.fix.chunk;

import com.github.shyiko.mysql.binlog.BinaryLogClient.EventListener;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventType;
import io.debezium.pipeline.DataChangeEvent;
import io.schemacache.internal.fix.KeyOrder;
import io.schemacache.internal.fix.LogBatches;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.mysql.fix.reader.BinlogReading;
import io.schemacache.mysql.fix.reader.EventFix;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.SnapshotSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSnapshotSplit;
import org.apache.flink.cdc.connectors.mysql.source.utils.RecordUtils;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Gives a chunk's backfill the changes of its own keys alone, by {@link KeyOrder}. Stock's reader
 * is told that the chunk has no bounds.
 */
public final class BackfillKeys implements EventFix {
  private static final int MOST_WAITING = 1_000;

  private final StatefulTaskContext context;
  private final MySqlSnapshotSplit chunk;
  private final KeyOrder keys;
  private final List<SourceRecord> waiting = new ArrayList<>();

  /** The way to the bounds of the chunk that a reader has. */
  public static final class Installer {
    private final Slot<MySqlSnapshotSplit> chunk =
        new Slot<>(SnapshotSplitReader.class, "currentSnapshotSplit");
    private final Slot<Object[]> start = new Slot<>(MySqlSnapshotSplit.class, "splitStart");
    private final Slot<Object[]> end = new Slot<>(MySqlSnapshotSplit.class, "splitEnd");

    public Installer() throws ReflectiveOperationException {}

    /** For a reader whose query has run. */
    public EventFix addTo(SnapshotSplitReader reader, BinlogReading backfill) {
      MySqlSnapshotSplit bounded = chunk.get(reader);
      MySqlSnapshotSplit unbounded = Copies.subclass(bounded, MySqlSnapshotSplit.class);
      start.set(unbounded, null);
      end.set(unbounded, null);
      chunk.set(reader, unbounded);
      return new BackfillKeys(backfill, bounded);
    }
  }

  private BackfillKeys(BinlogReading reading, MySqlSnapshotSplit chunk) {
    this.context = reading.context;
    this.chunk = chunk;
    this.keys = MySqlKeyOrder.of(context, chunk.getTableId());
    reading.intercept(this::hold);
  }

  /**
   * A backfill ends at no event inside a statement, so a transaction's changes are placed together.
   */
  @Override
  public void accept(Event event, EventListener next) throws SQLException, InterruptedException {
    EventType type = event.getHeader().getEventType();
    if (waiting.size() >= MOST_WAITING
        || !(EventType.isRowMutation(type) || type == EventType.TABLE_MAP)) {
      for (SourceRecord change : keys.within(waiting, chunk.getSplitStart(), chunk.getSplitEnd())) {
        context.getQueue().enqueue(new DataChangeEvent(change));
      }
      waiting.clear();
    }
    next.onEvent(event);
  }

  private @Nullable SourceRecord hold(SourceRecord record) {
    if (LogBatches.isChange(record)
        && RecordUtils.getTableId(record).compareToIgnoreCase(chunk.getTableId()) == 0) {
      waiting.add(record);
    }
    return null;
  }
}
