package io.schemacache.postgres.pgoutput;

import io.debezium.connector.postgresql.connection.MessageDecoder;
import io.debezium.util.Clock;
import io.schemacache.internal.log.StructPlans;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.reflect.Fields;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;

/** The plans of one reader of the slot: a decoder and a dispatcher, in place of stock's. */
public final class PgoutputSession {
  /** The plans' name in options and metrics, and that of the plug-in. */
  public static final String NAME = "pgoutput";

  final RowsDecoder decoder;
  final RowsDispatcher dispatcher;

  PgoutputSession(
      StockDecoder stock,
      Object stockDispatcher,
      Clock clock,
      Supervisor supervisor,
      boolean structsStayPrivate)
      throws ReflectiveOperationException {
    this.decoder =
        new RowsDecoder(
            stock,
            new StructPlans(
                stock.schema, new PostgresStructRules(), supervisor, structsStayPrivate),
            supervisor);
    this.dispatcher = RowsDispatcher.replacing(stockDispatcher, decoder, supervisor, clock);
  }

  /**
   * Gives the plans to a context that has been configured for the stream, before its thread starts.
   *
   * @param structsStayPrivate whether no user's code will see the records
   */
  @SuppressWarnings("ReferenceEquality")
  public static void attach(
      PostgresSourceFetchTaskContext context, Supervisor supervisor, boolean structsStayPrivate)
      throws ReflectiveOperationException {
    Object replication = context.getReplicationConnection();
    StockDecoder stock =
        new StockDecoder(
            Fields.read(replication, "messageDecoder", MessageDecoder.class),
            context.getConnection());
    if (stock.schema != context.getDatabaseSchema()) {
      throw new ReflectiveOperationException(
          "The decoder and the dispatcher have different schemas");
    }
    PgoutputSession session =
        new PgoutputSession(
            stock,
            context.getEventDispatcher(),
            context.getTaskContext().getClock(),
            supervisor,
            structsStayPrivate);
    // Either works with stock's other half, if only one can be put in place.
    Fields.write(context, "postgresDispatcher", session.dispatcher);
    Fields.write(replication, "messageDecoder", session.decoder);
    supervisor.installed();
  }
}
