package io.schemacache.postgres.fix.reader;

import io.debezium.connector.postgresql.connection.MessageDecoder;
import io.debezium.connector.postgresql.connection.MessageDecoderContext;
import io.debezium.connector.postgresql.connection.PostgresReplicationConnection;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputMessageDecoder;
import io.debezium.connector.postgresql.connection.pgproto.PgProtoMessageDecoder;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.postgres.fix.table.NamesBeyondAscii;
import java.util.List;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.jspecify.annotations.Nullable;

/** The one way to the decoder of a replication connection, for the fixes. */
public final class DecoderAccess {
  private final Slot<MessageDecoder> decoder =
      new Slot<>(PostgresReplicationConnection.class, "messageDecoder");
  private final Slot<MessageDecoderContext> decoderContext =
      new Slot<>(PgOutputMessageDecoder.class, "decoderContext");

  public DecoderAccess() throws ReflectiveOperationException {}

  /** Puts ours in place of stock's decoder, before the connection is used. */
  public void replace(
      PostgresSourceFetchTaskContext context,
      StreamFixes fixes,
      List<MessageCheck> checks,
      @Nullable NamesBeyondAscii names) {
    Object replication = context.getReplicationConnection();
    MessageDecoder stock = decoder.get(replication);
    decoder.set(
        replication,
        stock instanceof PgProtoMessageDecoder
            ? new FixedProtoDecoder(fixes)
            : new FixedDecoder(
                decoderContext.get(stock), context.getConnection(), fixes, checks, names));
  }
}
