package io.schemacache.mysql.fix.chunk;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.BinaryLogClient.EventListener;
import com.github.shyiko.mysql.binlog.event.Event;
import io.debezium.connector.mysql.MySqlConnection;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.mysql.fix.position.BinlogOrder;
import java.sql.SQLException;
import java.util.function.UnaryOperator;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.jspecify.annotations.Nullable;

/**
 * A chunk's connection, which gives watermarks at which the backfill starts and ends rightly on a
 * server that writes no GTIDs. {@link BinlogOrder} says why stock's would end at once.
 */
public final class Watermarks extends MySqlConnection {
  private UnaryOperator<BinlogOffset> choice;
  private volatile @Nullable BinlogOffset latest;

  /** The server that wrote the event which the backfill has come to. */
  private volatile long writer;

  /** Never runs: an instance is a copy of stock's. */
  @SuppressWarnings({"NullAway.Init", "UnusedMethod"})
  private Watermarks() {
    super(null);
  }

  /** The way to the connection of a chunk's reader. */
  public static final class Installer {
    private final Slot<MySqlConnection> connection =
        new Slot<>(StatefulTaskContext.class, "connection");

    public Installer() throws ReflectiveOperationException {
      Fields.overriding(Watermarks.class, "queryAndMap");
    }

    /** Takes a function from the server's position to the watermark that the chunk is to have. */
    public Watermarks addTo(StatefulTaskContext context, UnaryOperator<BinlogOffset> choice) {
      Watermarks ours = Copies.subclass(context.getConnection(), Watermarks.class);
      ours.choice = choice;
      connection.set(context, ours);
      return ours;
    }
  }

  /** Returns the high watermark, once the backfill has begun. Its map goes to the enumerator. */
  public BinlogOffset high() {
    return requireNonNull(latest);
  }

  public void follow(Event event, EventListener next) {
    writer = event.getHeader().getServerId();
    next.onEvent(event);
  }

  @Override
  @SuppressWarnings("unchecked") // The result is an offset too.
  public <T> T queryAndMap(String query, ResultSetMapper<T> mapper) throws SQLException {
    T result = super.queryAndMap(query, mapper);
    if (!(result instanceof BinlogOffset)) {
      return result;
    }
    BinlogOffset position = (BinlogOffset) result;
    if (BinlogOrder.hasGtids(position) && !isGtidModeEnabled()) {
      position.getOffset().put(BinlogOffset.GTID_SET_KEY, "");
    }
    BinlogOffset watermark = new OfEveryServer(choice.apply(position));
    latest = watermark;
    return (T) watermark;
  }

  /** Stock compares the files and positions of two offsets if they are one server's. */
  private final class OfEveryServer extends BinlogOffset {
    private static final long serialVersionUID = 1L;

    OfEveryServer(BinlogOffset watermark) {
      super(watermark.getOffset());
    }

    @Override
    public Long getServerId() {
      return writer;
    }
  }
}
