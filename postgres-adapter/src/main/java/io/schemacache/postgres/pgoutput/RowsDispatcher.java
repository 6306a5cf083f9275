package io.schemacache.postgres.pgoutput;

import io.debezium.connector.postgresql.PostgresPartition;
import io.debezium.data.Envelope;
import io.debezium.pipeline.spi.ChangeRecordEmitter;
import io.debezium.relational.RelationalChangeRecordEmitter;
import io.debezium.relational.TableId;
import io.debezium.util.Clock;
import io.schemacache.internal.log.DebeziumAccess;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.runtime.Counters.Count;
import org.apache.flink.cdc.connectors.postgres.source.fetch.CDCPostgresDispatcher;
import org.jspecify.annotations.Nullable;

/**
 * Stock's dispatcher, which has a planned message's cells emitted as they are, where stock would
 * read them by name.
 */
final class RowsDispatcher extends CDCPostgresDispatcher {
  private RowsDecoder decoder;
  private Supervisor supervisor;
  private Clock clock;

  /** Never runs: an instance is a copy of stock's, with its queue and its heartbeat. */
  @SuppressWarnings({"NullAway.Init", "UnusedMethod"})
  private RowsDispatcher() {
    super(null, null, null, null, null, null, null, null, null);
  }

  static RowsDispatcher replacing(
      Object stock, RowsDecoder decoder, Supervisor supervisor, Clock clock)
      throws ReflectiveOperationException {
    RowsDispatcher ours = Copies.shallow(stock, RowsDispatcher.class);
    ours.decoder = decoder;
    ours.supervisor = supervisor;
    ours.clock = clock;
    DebeziumAccess.rememberLastTable(ours);
    return ours;
  }

  @Override
  public boolean dispatchDataChangeEvent(
      PostgresPartition partition, TableId table, ChangeRecordEmitter<PostgresPartition> stock)
      throws InterruptedException {
    return super.dispatchDataChangeEvent(partition, table, emitterFor(table, stock));
  }

  private ChangeRecordEmitter<PostgresPartition> emitterFor(
      TableId table, ChangeRecordEmitter<PostgresPartition> stock) {
    try {
      CellReader cells = decoder.current();
      // Stock parses the id out of its quoted name, which gives another for some names.
      if (cells != null && cells.plan.table.id().equals(table)) {
        ChangeRecordEmitter<PostgresPartition> ours = new Emitter(stock, cells, clock);
        supervisor.counters.add(Count.DECODED_ROWS, 1);
        return ours;
      }
    } catch (RuntimeException | Error e) {
      supervisor.failed(e);
    }
    supervisor.counters.add(Count.HANDED_OVER_ROWS, 1);
    return stock;
  }

  private static final class Emitter extends RelationalChangeRecordEmitter<PostgresPartition> {
    private final Envelope.Operation operation;
    private final CellReader cells;

    Emitter(ChangeRecordEmitter<PostgresPartition> stock, CellReader cells, Clock clock) {
      super(stock.getPartition(), stock.getOffset(), clock);
      this.operation = stock.getOperation();
      this.cells = cells;
    }

    @Override
    public Envelope.Operation getOperation() {
      return operation;
    }

    @Override
    protected @Nullable Object @Nullable [] getOldColumnValues() {
      return cells.before;
    }

    @Override
    protected @Nullable Object @Nullable [] getNewColumnValues() {
      return cells.after;
    }
  }
}
