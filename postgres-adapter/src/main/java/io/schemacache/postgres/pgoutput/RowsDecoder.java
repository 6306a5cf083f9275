package io.schemacache.postgres.pgoutput;

import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.MessageDecoder;
import io.debezium.connector.postgresql.connection.ReplicationStream.ReplicationMessageProcessor;
import io.debezium.connector.postgresql.connection.WalPositionLocator;
import io.schemacache.internal.log.StructPlans;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.LeaveToStock;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.fluent.logical.ChainedLogicalStreamBuilder;

/**
 * Reads a row's message by its relation's plan, or gives stock the same bytes. For the reader's
 * thread.
 */
final class RowsDecoder implements MessageDecoder {
  /** The type and the relation. */
  private static final int HEAD = 5;

  private final StockDecoder stock;
  private final CellPlans plans;
  private final StructPlans structs;
  private final Supervisor supervisor;

  /** The cells of the message that is being processed. */
  private @Nullable CellReader current;

  RowsDecoder(StockDecoder stock, StructPlans structs, Supervisor supervisor)
      throws ReflectiveOperationException {
    for (java.lang.reflect.Method method : MessageDecoder.class.getMethods()) {
      if (RowsDecoder.class
              .getMethod(method.getName(), method.getParameterTypes())
              .getDeclaringClass()
          != RowsDecoder.class) {
        throw new NoSuchMethodException(method.getName() + " would not reach stock's decoder");
      }
    }
    this.stock = stock;
    this.plans = new CellPlans(stock.schema, supervisor);
    this.structs = structs;
    this.supervisor = supervisor;
  }

  /** Returns the cells of the change that is being dispatched, if a plan has read them. */
  @Nullable CellReader current() {
    return current;
  }

  @Override
  public void processMessage(
      @Nullable ByteBuffer bytes, ReplicationMessageProcessor processor, TypeRegistry types)
      throws SQLException, InterruptedException {
    byte type = bytes == null || bytes.remaining() < HEAD ? 0 : bytes.get(bytes.position());
    if (type == 'R') {
      plans.relationDescribed();
    }
    try {
      RowMessage ours =
          bytes != null && (type == 'U' || type == 'I' || type == 'D') && supervisor.mayRun()
              ? read(bytes, types)
              : null;
      if (ours == null) {
        stock.decoder.processMessage(bytes, processor, types);
      } else {
        processor.process(ours);
      }
    } finally {
      current = null;
      structs.endEvent();
    }
  }

  /** Returns null if the message is for stock to read. */
  private @Nullable RowMessage read(ByteBuffer bytes, TypeRegistry types) {
    try {
      CellPlan plan = plans.of(bytes.getInt(bytes.position() + 1), types);
      if (plan == null) {
        return null;
      }
      structs.plan(plan.table.id());
      if (!plan.usable) {
        throw new LeaveToStock();
      }
      CellReader cells = new CellReader(bytes, plan, stock).read();
      RowMessage message = stock.messageOf(cells, bytes);
      if (!cells.isConfirmed()
          || supervisor.verifier.isDue(supervisor.counters.get(Count.DECODED_ROWS), 1)) {
        verify(cells, message, bytes);
      }
      current = cells;
      return message;
    } catch (LeaveToStock e) {
      return null;
    } catch (ReflectiveOperationException e) {
      supervisor.cannotHook(e);
    } catch (RuntimeException | Error e) {
      supervisor.failed(e);
    }
    return null;
  }

  private void verify(CellReader cells, RowMessage message, ByteBuffer bytes) throws LeaveToStock {
    supervisor.verifier.countComparison();
    Optional<String> difference;
    try {
      difference = stock.difference(cells, message, bytes);
    } catch (RuntimeException e) {
      difference = Optional.of("where stock threw " + e.getClass().getName());
    }
    if (difference.isPresent()) {
      supervisor.verifier.mismatch(
          "decoding table " + cells.plan.table.id() + ", " + difference.get());
      throw new LeaveToStock();
    }
    cells.confirm();
  }

  @Override
  public boolean shouldMessageBeSkipped(
      ByteBuffer bytes, Lsn received, Lsn start, WalPositionLocator position) {
    return stock.decoder.shouldMessageBeSkipped(bytes, received, start, position);
  }

  @Override
  public ChainedLogicalStreamBuilder optionsWithMetadata(
      ChainedLogicalStreamBuilder builder, Function<Integer, Boolean> hasVersion) {
    return stock.decoder.optionsWithMetadata(builder, hasVersion);
  }

  @Override
  public ChainedLogicalStreamBuilder optionsWithoutMetadata(
      ChainedLogicalStreamBuilder builder, Function<Integer, Boolean> hasVersion) {
    return stock.decoder.optionsWithoutMetadata(builder, hasVersion);
  }

  @Override
  public void setContainsMetadata(boolean flag) {
    stock.decoder.setContainsMetadata(flag);
  }

  @Override
  public void close() {
    stock.decoder.close();
  }
}
