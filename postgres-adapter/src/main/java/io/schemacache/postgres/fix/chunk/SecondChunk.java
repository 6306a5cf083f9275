package io.schemacache.postgres.fix.chunk;

import io.debezium.connector.postgresql.connection.PostgresReplicationConnection;
import io.schemacache.internal.reflect.Slot;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;

/**
 * Gives each chunk's backfill a connection of its own. 3.5 and 3.6 keep the first chunk's, whose
 * decoder knows only that one's table.
 */
public final class SecondChunk {
  private final Slot<PostgresReplicationConnection> connection =
      new Slot<>(PostgresSourceFetchTaskContext.class, "replicationConnection");

  public SecondChunk() throws ReflectiveOperationException {}

  /** For a context that is about to be configured. */
  public void dropConnectionOf(PostgresSourceFetchTaskContext context) {
    PostgresReplicationConnection first = connection.orNull(context);
    if (first != null) {
      first.close(false);
      connection.set(context, null);
    }
  }
}
