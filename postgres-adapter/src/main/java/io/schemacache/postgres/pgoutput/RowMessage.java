package io.schemacache.postgres.pgoutput;

import io.debezium.connector.postgresql.connection.ReplicationMessage;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputReplicationMessage;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A change whose cells have been read. Its lists of columns are for whoever does not know that:
 * stock makes them on demand.
 */
final class RowMessage extends PgOutputReplicationMessage {
  private final Supplier<ReplicationMessage> stock;

  RowMessage(
      CellReader cells,
      @Nullable Instant commitTime,
      @Nullable Long transaction,
      Supplier<ReplicationMessage> stock) {
    super(cells.operation, cells.plan.quotedName, commitTime, transaction, null, null);
    this.stock = stock;
  }

  @Override
  public List<Column> getOldTupleList() {
    return stock.get().getOldTupleList();
  }

  @Override
  public List<Column> getNewTupleList() {
    return stock.get().getNewTupleList();
  }
}
