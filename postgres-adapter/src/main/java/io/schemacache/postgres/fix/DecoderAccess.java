package io.schemacache.postgres.fix;

import io.debezium.connector.postgresql.connection.MessageDecoder;
import io.debezium.connector.postgresql.connection.MessageDecoderContext;
import io.debezium.connector.postgresql.connection.PostgresReplicationConnection;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputMessageDecoder;
import io.schemacache.internal.reflect.Slot;
import java.util.List;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.jspecify.annotations.Nullable;

/** The one way to the decoder of a replication connection, for the fixes. */
final class DecoderAccess {
  private final Slot<MessageDecoder> decoder =
      new Slot<>(PostgresReplicationConnection.class, "messageDecoder");
  private final Slot<MessageDecoderContext> decoderContext =
      new Slot<>(PgOutputMessageDecoder.class, "decoderContext");

  DecoderAccess() throws ReflectiveOperationException {}

  /** Puts a {@link FixedDecoder} in place of stock's, before the connection is used. */
  void replace(
      PostgresSourceFetchTaskContext context,
      List<MessageFix> fixes,
      WholeImages images,
      @Nullable NamesBeyondAscii names) {
    Object replication = context.getReplicationConnection();
    decoder.set(
        replication,
        new FixedDecoder(
            decoderContext.get(decoder.get(replication)),
            context.getConnection(),
            fixes,
            images,
            names));
  }
}
